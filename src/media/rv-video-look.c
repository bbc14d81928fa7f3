#include "rv-video-look.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/display.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <libavutil/stereo3d.h>

int rv_filter_graph_open(RvFilterChain *chain, const char *text)
{
    rv_filter_chain_close(chain);
    chain->graph = avfilter_graph_alloc();
    int status = avfilter_graph_parse_ptr(chain->graph, text, NULL, NULL, NULL);
    if (status >= 0)
        status = avfilter_graph_config(chain->graph, NULL);
    if (status < 0) {
        rv_filter_chain_close(chain);
        return status;
    }
    for (unsigned i = 0; i < chain->graph->nb_filters; i++) {
        AVFilterContext *filter = chain->graph->filters[i];
        chain->in = g_str_has_suffix(filter->name, "@in") ? filter : chain->in;
        chain->out = g_str_has_suffix(filter->name, "@out") ? filter : chain->out;
    }
    return 0;
}

int rv_filter_chain_open(RvFilterChain *chain, const AVFrame *model, const char *description)
{
    g_autofree char *text = g_strdup_printf(
        "buffer@in=video_size=%dx%d:pix_fmt=%d:time_base=1/1:pixel_aspect=1/1,%s,buffersink@out",
        model->width, model->height, model->format, description);
    return rv_filter_graph_open(chain, text);
}

void rv_filter_chain_close(RvFilterChain *chain)
{
    avfilter_graph_free(&chain->graph);
}

#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
static const void *side_data(const AVStream *video, enum AVPacketSideDataType type)
{
    const AVPacketSideData *data =
        av_packet_side_data_get(video->codecpar->coded_side_data, video->codecpar->nb_coded_side_data, type);
    return data ? data->data : NULL;
}

static void *new_side_data(AVStream *video, enum AVPacketSideDataType type, size_t size)
{
    return av_packet_side_data_new(&video->codecpar->coded_side_data, &video->codecpar->nb_coded_side_data,
                                   type, size, 0)
        ->data;
}

void rv_stream_forget_side_data(AVStream *video)
{
    av_packet_side_data_free(&video->codecpar->coded_side_data, &video->codecpar->nb_coded_side_data);
}
#else
#define side_data(video, type) (const void *)av_stream_get_side_data(video, type, NULL)
#define new_side_data (void *)av_stream_new_side_data

void rv_stream_forget_side_data(AVStream *video G_GNUC_UNUSED)
{
}
#endif

void rv_stream_tag_stereo(AVStream *video, gboolean beside)
{
    AVStereo3D *stereo = new_side_data(video, AV_PKT_DATA_STEREO3D, sizeof *stereo);
    *stereo = (AVStereo3D){.type = beside ? AV_STEREO3D_SIDEBYSIDE : AV_STEREO3D_TOPBOTTOM};
}

gboolean rv_stream_is_stereo(const AVStream *video)
{
    const AVStereo3D *stereo = side_data(video, AV_PKT_DATA_STEREO3D);
    return stereo && stereo->type >= AV_STEREO3D_SIDEBYSIDE && stereo->type <= AV_STEREO3D_COLUMNS;
}

gboolean rv_is_hdr(enum AVColorTransferCharacteristic transfer)
{
    return transfer == AVCOL_TRC_SMPTE2084 || transfer == AVCOL_TRC_ARIB_STD_B67;
}

void rv_video_look_init(RvVideoLook *look, AVFormatContext *container, AVStream *video)
{
    /* By the signs of the two terms of the matrix that are not zero. */
    static const char *const level[2][2] = {{"null", "vflip"}, {"hflip", "hflip,vflip"}};
    static const char *const sideways[2][2] = {{"transpose=cclock_flip", "transpose=clock"},
                                               {"transpose=cclock", "transpose=clock_flip"}};
    const AVRational aspect = av_guess_sample_aspect_ratio(container, video, NULL);
    const double stretch = aspect.num > 0 ? CLAMP(av_q2d(aspect), 0.1, 10) : 1;
    const int width = MAX(1, (int)lround(video->codecpar->width * stretch)), height = video->codecpar->height;
    const int32_t *m = side_data(video, AV_PKT_DATA_DISPLAYMATRIX);
    if (m && llabs(m[1]) > llabs(m[0]))
        *look = (RvVideoLook){
            .width = height, .height = width, .turn = sideways[m[1] < 0][m[3] < 0], .sideways = TRUE};
    else
        *look =
            (RvVideoLook){.width = width, .height = height, .turn = m ? level[m[0] < 0][m[4] < 0] : "null"};
}

void rv_video_look_clear(RvVideoLook *look)
{
    rv_filter_chain_close(&look->chain);
}

static void guess_missing_tags(AVFrame *frame, gboolean hdr)
{
    if (frame->colorspace == AVCOL_SPC_UNSPECIFIED &&
        !(av_pix_fmt_desc_get(frame->format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)))
        frame->colorspace = hdr                                           ? AVCOL_SPC_BT2020_NCL
                            : frame->width >= 1280 || frame->height > 576 ? AVCOL_SPC_BT709
                                                                          : AVCOL_SPC_SMPTE170M;
    if (hdr && frame->color_primaries == AVCOL_PRI_UNSPECIFIED)
        frame->color_primaries = AVCOL_PRI_BT2020;
}

static char *describe_chain(const RvVideoLook *look, gboolean hdr, const char *format)
{
    /* Reference white is 203 nits. zscale refuses odd sizes in 4:2:0, hence the first step. */
    const char *tone_map = hdr ? "format=yuv444p16le,zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,"
                                 "tonemap=mobius:desat=0,zscale=t=bt709,format=gbrp,"
                               : "";
    g_autofree char *scale =
        g_strdup_printf("scale=%d:%d:flags=%s,", look->sideways ? look->height : look->width,
                        look->sideways ? look->width : look->height,
                        look->rough ? "area" : "bicubic+accurate_rnd+full_chroma_int");
    return g_strdup_printf("%s%s%sformat=%s,%s", hdr && look->rough ? scale : "", tone_map, scale, format,
                           look->turn);
}

static AVFrame *convert(RvVideoLook *look, AVFrame *frame, const char *format, GError **error)
{
    const gboolean hdr = rv_is_hdr(frame->color_trc);
    guess_missing_tags(frame, hdr);
    const int kind[] = {frame->width, frame->height,     frame->format,
                        hdr,          frame->colorspace, frame->color_range};
    int status = 0;
    if (!look->chain.graph || memcmp(kind, look->chain_fits, sizeof kind) != 0) {
        g_autofree char *description = describe_chain(look, hdr, format);
        memcpy(look->chain_fits, kind, sizeof kind);
        status = rv_filter_chain_open(&look->chain, frame, description);
    }
    AVFrame *shown = av_frame_alloc();
    if (status >= 0)
        status = av_buffersrc_write_frame(look->chain.in, frame);
    if (status >= 0)
        status = av_buffersink_get_frame(look->chain.out, shown);
    if (status < 0) {
        rv_fail(error, RV_ERROR_FAILED, _("The video's colours cannot be converted (%s)"),
                av_err2str(status));
        av_frame_free(&shown);
    }
    return shown;
}

RvPicture *rv_video_look_apply(RvVideoLook *look, AVFrame *frame, GError **error)
{
    AVFrame *shown = convert(look, frame, "rgb0", error);
    if (!shown)
        return NULL;
    RvPicture *picture = rv_picture_new_unset(look->width, look->height, FALSE);
    for (int y = 0; y < look->height; y++) {
        const guint32 *in = (const void *)(shown->data[0] + (gssize)y * shown->linesize[0]);
        guint32 *out = (void *)rv_picture_row(picture, y);
        for (int x = 0; x < picture->width; x++)
            out[x] = in[x] | GUINT32_FROM_BE(255);
    }
    av_frame_free(&shown);
    return picture;
}

RvImage *rv_video_look_map(RvVideoLook *look, AVFrame *frame, GError **error)
{
    AVFrame *shown = convert(look, frame, av_get_pix_fmt_name(AV_PIX_FMT_GRAY16), error);
    if (!shown)
        return NULL;
    RvImage *map = rv_image_new(look->width, look->height, 1);
    for (int y = 0; y < look->height; y++) {
        const guint16 *in = (const void *)(shown->data[0] + (gssize)y * shown->linesize[0]);
        for (int x = 0; x < map->width; x++)
            rv_image_row(map, 0, y)[x] = (float)in[x] / 65535;
    }
    av_frame_free(&shown);
    return map;
}
