#include "rv-container.h"

#include <libavutil/dovi_meta.h>
#include <libavutil/spherical.h>
#include <libavutil/stereo3d.h>

gboolean rv_fail_av(GError **error, int code)
{
    return rv_fail(error, RV_ERROR_FAILED, _("The video is truncated or damaged (%s)"), av_err2str(code));
}

gboolean rv_check_frame_size(int width, int height, GError **error)
{
    const double pixels = (double)width * height;
    return pixels <= RV_MOST_FRAME_PIXELS ||
           rv_fail(error, RV_ERROR_FAILED, _("The picture has %.0f megapixels; the limit is %.0f"),
                   ceil(pixels / 1e6), RV_MOST_FRAME_PIXELS / 1e6);
}

/* The first that is marked as the default, or else the widest. */
static AVStream *choose_video(const AVFormatContext *container)
{
    AVStream *widest = NULL;
    for (unsigned i = 0; i < container->nb_streams; i++) {
        AVStream *stream = container->streams[i];
        if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO ||
            (stream->disposition & AV_DISPOSITION_ATTACHED_PIC))
            continue;
        /* An AVIF sequence starts with a still of itself. */
        if (stream->nb_frames == 1 && i + 1 < container->nb_streams &&
            container->streams[i + 1]->nb_frames > 1 &&
            container->streams[i + 1]->codecpar->codec_id == stream->codecpar->codec_id)
            continue;
        if (stream->disposition & AV_DISPOSITION_DEFAULT)
            return stream;
        if (!widest || stream->codecpar->width > widest->codecpar->width)
            widest = stream;
    }
    return widest;
}

static void explain_refusal(const char *path, int code, GError **error)
{
    g_autofree char *address = g_strconcat("file:", path, NULL);
    const AVInputFormat *format = NULL;
    AVIOContext *bytes = NULL;
    if (avio_open(&bytes, address, AVIO_FLAG_READ) >= 0)
        av_probe_input_buffer2(bytes, &format, "", NULL, 0, 0);
    avio_closep(&bytes);
    if (format && av_match_name(format->name, "mp3,wav,flac,aac,aiff,ac3,eac3,dts,amr,caf"))
        rv_fail(error, RV_ERROR_FAILED, _("This file has sound but no video"));
    else if (format && code != AVERROR(EINVAL))
        rv_fail_av(error, code);
    else
        rv_fail(error, RV_ERROR_FAILED, _("This is not a picture or a video in a known format"));
}

/* Readers skip what they cannot parse, and say so only in their log. */
static _Thread_local struct {
    const void *container;
    gboolean complained;
} watched;

static void note_log(void *speaker, int level, const char *format G_GNUC_UNUSED,
                     va_list arguments G_GNUC_UNUSED)
{
    watched.complained |= speaker && speaker == watched.container && level <= AV_LOG_ERROR;
}

static gpointer take_over_log(gpointer unused)
{
    av_log_set_callback(note_log);
    return unused;
}

void rv_av_take_over_log(void)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, take_over_log, NULL);
}

/* Probing decodes a frame, which must not happen to one past the limit. */
static int probe(AVFormatContext *container)
{
    const unsigned count = container->nb_streams;
    const AVStream *video = choose_video(container);
    if (video && !rv_check_frame_size(video->codecpar->width, video->codecpar->height, NULL))
        return AVERROR(ERANGE);
    g_autofree AVDictionary **options = g_new0(AVDictionary *, count);
    for (unsigned i = 0; i < count; i++) {
        av_dict_set_int(&options[i], "max_pixels", RV_WITH_PADDING(RV_MOST_FRAME_PIXELS), 0);
        /* Nobody looks at those frames. */
        av_dict_set(&options[i], "skip_loop_filter", "all", 0);
    }
    const int status = avformat_find_stream_info(container, options);
    for (unsigned i = 0; i < count; i++)
        av_dict_free(&options[i]);
    return status;
}

static gboolean check_probed(const AVStream *video, int status, GError **error)
{
    if (video && !rv_check_frame_size(video->codecpar->width, video->codecpar->height, error))
        return FALSE;
    if (status < 0)
        return rv_fail_av(error, status);
    return video || rv_fail(error, RV_ERROR_FAILED, _("This file has sound but no video"));
}

static int open_address(AVFormatContext **container, const char *protocol, const char *rest,
                        const char *formats)
{
    rv_av_take_over_log();
    AVDictionary *options = NULL;
    av_dict_set(&options, "protocol_whitelist", protocol, 0);
    av_dict_set(&options, "format_whitelist", formats, 0);
    av_dict_set(&options, "fflags", "+genpts", 0);
    g_autofree char *address = g_strconcat(protocol, ":", rest, NULL);
    const int status = avformat_open_input(container, address, NULL, &options);
    av_dict_free(&options);
    return status;
}

int rv_av_open_text(AVFormatContext **container, const char *text, const char *formats)
{
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    g_autofree char *rest = g_strconcat("text/plain;base64,", encoded, NULL);
    return open_address(container, "data", rest, formats);
}

AVFormatContext *rv_container_open_unprobed(const char *path, AVStream **video, GError **error)
{
    AVFormatContext *container = NULL;
    /* Playlists and concat scripts are left off the list because they name other files. */
    const int opened = open_address(&container, "file", path,
                                    "mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,asf,ogg,gif,apng,mxf,dv");
    if (opened < 0) {
        explain_refusal(path, opened, error);
        return NULL;
    }
    /* Dolby Vision's name for AV1, which FFmpeg 5 does not know. */
    for (unsigned i = 0; i < container->nb_streams; i++)
        if (container->streams[i]->codecpar->codec_tag == MKTAG('d', 'a', 'v', '1'))
            container->streams[i]->codecpar->codec_id = AV_CODEC_ID_AV1;
    watched.container = container;
    watched.complained = FALSE;
    *video = choose_video(container);
    return container;
}

AVFormatContext *rv_container_open(const char *path, AVStream **video, GError **error)
{
    AVFormatContext *container = rv_container_open_unprobed(path, video, error);
    if (!container)
        return NULL;
    /* Across a jump in a program stream, generated timestamps would borrow from the other side. */
    if (g_str_equal(container->iformat->name, "mpeg"))
        container->flags &= ~AVFMT_FLAG_GENPTS;
    const int probed = probe(container);
    *video = choose_video(container);
    if (check_probed(*video, probed, error))
        return container;
    avformat_close_input(&container);
    return NULL;
}

gboolean rv_container_is_indexed(const AVFormatContext *container)
{
    return av_match_name("mov", container->iformat->name) ||
           av_match_name("matroska", container->iformat->name);
}

AVFormatContext *rv_container_reopen(const char *path, const AVCodecParameters *parameters, AVStream **video,
                                     GError **error)
{
    AVFormatContext *container = rv_container_open_unprobed(path, video, error);
    if (!container)
        return NULL;
    if (*video && rv_container_is_indexed(container) &&
        avcodec_parameters_copy((*video)->codecpar, parameters) >= 0)
        return container;
    avformat_close_input(&container);
    return rv_container_open(path, video, error);
}

AVStream *rv_container_subtitles(const AVFormatContext *container, int number)
{
    for (unsigned i = 0; i < container->nb_streams; i++)
        if (container->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE && --number == 0)
            return container->streams[i];
    return NULL;
}

gboolean rv_container_has_complained(const AVFormatContext *container)
{
    return watched.container == container && watched.complained;
}

#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
const void *rv_stream_side_data(const AVStream *video, enum AVPacketSideDataType type)
{
    const AVPacketSideData *data =
        av_packet_side_data_get(video->codecpar->coded_side_data, video->codecpar->nb_coded_side_data, type);
    return data ? data->data : NULL;
}

void *rv_stream_new_side_data(AVStream *video, enum AVPacketSideDataType type, size_t size)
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
const void *rv_stream_side_data(const AVStream *video, enum AVPacketSideDataType type)
{
    return av_stream_get_side_data(video, type, NULL);
}

void *rv_stream_new_side_data(AVStream *video, enum AVPacketSideDataType type, size_t size)
{
    return av_stream_new_side_data(video, type, size);
}

void rv_stream_forget_side_data(AVStream *video G_GNUC_UNUSED)
{
}
#endif

void rv_stream_tag_stereo(AVStream *video, gboolean beside)
{
    AVStereo3D *stereo = rv_stream_new_side_data(video, AV_PKT_DATA_STEREO3D, sizeof *stereo);
    *stereo = (AVStereo3D){.type = beside ? AV_STEREO3D_SIDEBYSIDE : AV_STEREO3D_TOPBOTTOM};
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(59, 39, 100)
    /* With a view, MP4 also gets Apple's vexu box, which hides the packing from readers. */
    stereo->view = AV_STEREO3D_VIEW_UNSPEC;
#endif
}

gboolean rv_stream_is_stereo(const AVStream *video)
{
    const AVStereo3D *stereo = rv_stream_side_data(video, AV_PKT_DATA_STEREO3D);
    return stereo && stereo->type >= AV_STEREO3D_SIDEBYSIDE && stereo->type <= AV_STEREO3D_COLUMNS;
}

gboolean rv_stream_has_side_alpha(const AVStream *video)
{
    const AVDictionaryEntry *mode = av_dict_get(video->metadata, "alpha_mode", NULL, 0);
    return mode && g_str_equal(mode->value, "1");
}

RvTraits rv_stream_projection(const AVStream *video)
{
    const AVSphericalMapping *mapping = rv_stream_side_data(video, AV_PKT_DATA_SPHERICAL);
    /* Newer FFmpegs also call a flat picture a mapping. */
    if (!mapping || g_str_equal(av_spherical_projection_name(mapping->projection), "rectilinear"))
        return 0;
    return mapping->projection == AV_SPHERICAL_EQUIRECTANGULAR ? RV_TRAIT_SPHERE : RV_TRAIT_OTHER_PROJECTION;
}

void rv_stream_tag_sphere(AVStream *video, const AVStream *model)
{
    AVSphericalMapping *mapping = rv_stream_new_side_data(video, AV_PKT_DATA_SPHERICAL, sizeof *mapping);
    *mapping = (AVSphericalMapping){.projection = AV_SPHERICAL_EQUIRECTANGULAR};
    if (model && rv_stream_projection(model) == RV_TRAIT_SPHERE)
        *mapping = *(const AVSphericalMapping *)rv_stream_side_data(model, AV_PKT_DATA_SPHERICAL);
}

gboolean rv_stream_needs_dolby(const AVStream *video)
{
    const AVDOVIDecoderConfigurationRecord *dolby = rv_stream_side_data(video, AV_PKT_DATA_DOVI_CONF);
    return dolby && dolby->dv_profile == 5;
}

RvTimecode rv_container_timecode(const AVFormatContext *container)
{
    const AVDictionaryEntry *tag = av_dict_get(container->metadata, "timecode", NULL, 0);
    for (unsigned i = 0; !tag && i < container->nb_streams; i++)
        tag = av_dict_get(container->streams[i]->metadata, "timecode", NULL, 0);
    RvTimecode timecode = {""};
    g_strlcpy(timecode.text, tag ? tag->value : "", sizeof timecode.text);
    return timecode;
}

const int32_t *rv_stream_matrix(const AVStream *video)
{
    return rv_stream_side_data(video, AV_PKT_DATA_DISPLAYMATRIX);
}
