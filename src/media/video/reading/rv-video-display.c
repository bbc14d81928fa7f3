#include "rv-video-display.h"

#include "rv-av-frame.h"
#include "rv-converter.h"
#include "rv-filter-chain.h"
#include "rv-timings.h"

#include <libavutil/pixdesc.h>

typedef struct {
    RvFilterChain chain;
    char *description;
} Filters;

static void free_filters(gpointer data)
{
    Filters *filters = data;
    rv_filter_chain_close(&filters->chain);
    g_free(filters->description);
    g_free(filters);
}

static double pixel_aspect(const RvVideoDisplay *display, AVRational declared)
{
    const double own = declared.num > 0 && declared.den > 0 ? av_q2d(declared) : 1;
    return CLAMP(display->fixed_aspect > 0 ? display->fixed_aspect : own, 0.1, 10);
}

/* Whether it has no alpha, or has it everywhere at 0, or if @is_opaque at its highest. */
static gboolean has_flat_alpha(const AVFrame *frame, gboolean is_opaque)
{
    const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(frame->format);
    if (!(pixels->flags & AV_PIX_FMT_FLAG_ALPHA) || (pixels->flags & AV_PIX_FMT_FLAG_PAL))
        return TRUE;
    const int alpha = pixels->nb_components - 1, level = is_opaque ? (1 << pixels->comp[alpha].depth) - 1 : 0;
    /* Codecs widen their alpha by a shift, which leaves it a little short. */
    const int leeway = (1 << pixels->comp[alpha].depth) >> 8;
    g_autofree guint16 *row = g_new(guint16, frame->width);
    gboolean is_flat = TRUE;
    for (int y = 0; y < frame->height && is_flat; y++) {
        av_read_image_line(row, (const uint8_t **)frame->data, frame->linesize, pixels, 0, y, alpha,
                           frame->width, 0);
        for (int x = 0; x < frame->width; x++)
            is_flat &= ABS(row[x] - level) < leeway;
    }
    return is_flat;
}

gboolean rv_video_display_has_alpha(const RvVideoDisplay *display, const AVFrame *frame)
{
    return display->keeps_alpha && !has_flat_alpha(frame, TRUE);
}

/* The shape of a pixel if the container says one that differs from the frames' @own, or 0. */
static double find_fixed_aspect(const AVStream *video, const RvCrop *crop, const AVFrame *first,
                                AVRational own)
{
    if (first && !rv_crop_is_empty(crop) && crop->is_of_matroska) {
        /* Matroska's display size is that of the cropped picture, but programs leave the whole one's there.
         */
        const double whole =
            (double)video->codecpar->width / video->codecpar->height * (own.num > 0 ? av_q2d(own) : 1);
        return fabs(crop->shape / whole - 1) < 0.01 ? 0 : crop->shape * first->height / first->width;
    }
    /* FFmpeg also copies the codec's aspect to the stream, and that one may change from frame to frame. */
    const AVRational said = video->sample_aspect_ratio;
    return said.num > 0 && av_cmp_q(said, own) != 0 ? av_q2d(said) : 0;
}

void rv_video_display_init(RvVideoDisplay *display, const AVFormatContext *container, const AVStream *video,
                           const RvCrop *crop, const AVFrame *first)
{
    /* By the signs of the two terms of the matrix that are not zero. */
    static const char *const level[2][2] = {{"null", "vflip"}, {"hflip", "hflip,vflip"}};
    static const char *const sideways[2][2] = {{"transpose=cclock_flip", "transpose=clock"},
                                               {"transpose=cclock", "transpose=clock_flip"}};
    const AVCodecParameters *codec = video->codecpar;
    const AVRational own_aspect = first ? first->sample_aspect_ratio : codec->sample_aspect_ratio;
    /* AVI's 32-bit codecs often leave their fourth byte at 0. */
    const gboolean has_unused_alpha =
        av_match_name("avi", container->iformat->name) && first && has_flat_alpha(first, FALSE);
    *display = (RvVideoDisplay){.fixed_aspect = find_fixed_aspect(video, crop, first, own_aspect),
                                .keeps_alpha = !has_unused_alpha,
                                .mastering = rv_find_mastering(video, first),
                                .idle_filters = g_async_queue_new_full(free_filters)};
    const double stretch = pixel_aspect(display, own_aspect);
    const int width = MAX(1, (int)lround((first ? first->width : codec->width) * stretch));
    const int height = first ? first->height : codec->height;
    const int32_t *m = rv_stream_matrix(video);
    display->shape = (double)width / MAX(height, 1);
    display->sideways = m && llabs(m[1]) > llabs(m[0]);
    display->width = display->sideways ? height : width;
    display->height = display->sideways ? width : height;
    display->stretch = display->sideways ? 1 / stretch : stretch;
    if (display->sideways)
        display->turn = sideways[m[1] < 0][m[3] < 0];
    else
        display->turn = m ? level[m[0] < 0][m[4] < 0] : "null";
}

void rv_video_display_clear(RvVideoDisplay *display)
{
    g_clear_pointer(&display->idle_filters, g_async_queue_unref);
}

static void guess_matrix(AVFrame *frame)
{
    if (frame->colorspace != AVCOL_SPC_UNSPECIFIED ||
        (av_pix_fmt_desc_get(frame->format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)))
        return;
    if (frame->color_trc == AVCOL_TRC_SMPTE2084 || frame->color_trc == AVCOL_TRC_ARIB_STD_B67 ||
        frame->color_primaries == AVCOL_PRI_BT2020)
        frame->colorspace = AVCOL_SPC_BT2020_NCL;
    else
        frame->colorspace =
            frame->width >= 1280 || frame->height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

static double width_over_first(const RvVideoDisplay *display, const AVFrame *frame)
{
    return frame->width * pixel_aspect(display, frame->sample_aspect_ratio) / frame->height / display->shape;
}

/* Broadcasts differ by a few columns from programme to programme, which deserves no bars. */
static gboolean fills_picture(const RvVideoDisplay *display, const AVFrame *frame)
{
    return fabs(width_over_first(display, frame) - 1) < 0.025;
}

static char *describe_chain(const RvVideoDisplay *display, const AVFrame *frame, enum AVPixelFormat format)
{
    const int room_width = display->sideways ? display->height : display->width;
    const int room_height = display->sideways ? display->width : display->height;
    const double wider = width_over_first(display, frame);
    const gboolean fills = fills_picture(display, frame);
    const int width = fills || wider > 1 ? room_width : MAX(1, (int)lround(room_width * wider));
    const int height = fills || wider < 1 ? room_height : MAX(1, (int)lround(room_height / wider));
    GString *chain = g_string_new(NULL);
    g_string_printf(chain, "scale=%d:%d:flags=bicubic+accurate_rnd+full_chroma_int", width, height);
    const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(format);
    if (pixels->nb_components == 3 && !(pixels->flags & AV_PIX_FMT_FLAG_RGB))
        g_string_append(chain, frame->color_range == AVCOL_RANGE_JPEG ? ":in_range=pc:out_range=pc"
                                                                      : ":in_range=tv:out_range=tv");
    g_string_append_printf(chain, ",format=%s,", pixels->name);
    if (!fills)
        g_string_append_printf(chain, "pad=%d:%d:-1:-1,", room_width, room_height);
    /* Turning may need another format. */
    g_string_append_printf(chain, "%s,format=%s", display->turn, pixels->name);
    return g_string_free(chain, FALSE);
}

static AVFrame *tag(const AVFrame *stored)
{
    AVFrame *frame = av_frame_clone(stored);
    guess_matrix(frame);
    return frame;
}

static AVFrame *convert(const RvVideoDisplay *display, const AVFrame *stored, enum AVPixelFormat format,
                        GError **error)
{
    g_auto(RvTimer) timer = rv_timer_start("(filtering)");
    AVFrame *frame = tag(stored);
    g_autofree char *description = describe_chain(display, frame, format);
    Filters *filters = g_async_queue_try_pop(display->idle_filters);
    if (!filters)
        filters = g_new0(Filters, 1);
    int status = 0;
    if (!rv_filter_chain_takes(&filters->chain, frame) || g_strcmp0(description, filters->description) != 0) {
        status = rv_filter_chain_open(&filters->chain, frame, description);
        g_free(filters->description);
        filters->description = g_steal_pointer(&description);
    }
    if (status >= 0)
        status = rv_filter_chain_run(&filters->chain, frame);
    g_async_queue_push_front(display->idle_filters, filters);
    if (status < 0) {
        rv_fail(error, RV_ERROR_FAILED, _("The colours cannot be converted (%s)"), av_err2str(status));
        av_frame_free(&frame);
    }
    return frame;
}

/* Scaling often leaves an aspect that is a hair off 1. */
static gboolean is_stretched(const RvVideoDisplay *display, const AVFrame *frame)
{
    return lround(frame->width * pixel_aspect(display, frame->sample_aspect_ratio)) != frame->width;
}

static gboolean is_shown_as_stored(const RvVideoDisplay *display, const AVFrame *frame)
{
    return frame->width == display->width && frame->height == display->height &&
           g_str_equal(display->turn, "null") && !is_stretched(display, frame);
}

/* Filters pad and turn halved chroma only by whole samples, and cannot turn it if it is halved one way.
 * Stretching would round it a second time. */
static gboolean needs_full_chroma(const RvVideoDisplay *display, const AVFrame *frame,
                                  const RvSampleFormat *planes)
{
    const gboolean is_odd = display->width % 2 || display->height % 2;
    return is_stretched(display, frame) || !fills_picture(display, frame) ||
           (is_odd && !g_str_equal(display->turn, "null")) ||
           (display->sideways && !planes->coding.chroma_shift[1]);
}

const RvSampleFormat *rv_video_display_format(const RvVideoDisplay *display, const AVFrame *frame)
{
    AVFrame *tagged = tag(frame);
    const RvSampleFormat *format = rv_frame_sample_format(tagged, &display->mastering);
    av_frame_free(&tagged);
    if (format->coding.matrix && rv_video_display_has_alpha(display, frame))
        return rv_sample_format_as_rgb(format);
    if (format->coding.matrix && needs_full_chroma(display, frame, format))
        return rv_sample_format_with_full_chroma(format);
    return format;
}

static gboolean is_laid_out_as(const AVFrame *frame, enum AVPixelFormat format)
{
    return frame->format == format || (frame->format == AV_PIX_FMT_YUVJ420P && format == AV_PIX_FMT_YUV420P);
}

RvPicture *rv_video_display_apply(const RvVideoDisplay *display, const AVFrame *frame, GError **error)
{
    const RvSampleFormat *format = rv_video_display_format(display, frame);
    const enum AVPixelFormat pixel_format = rv_pixel_format_of(format);
    AVFrame *shown = is_shown_as_stored(display, frame) && is_laid_out_as(frame, pixel_format)
                         ? av_frame_clone(frame)
                         : convert(display, frame, pixel_format, error);
    if (!shown)
        return NULL;
    g_autoptr(RvPicture) own = rv_picture_of_av_frame(shown, format, display->keeps_alpha);
    av_frame_free(&shown);
    if (rv_picture_is_planar(own))
        return g_steal_pointer(&own);
    g_autoptr(RvPicture) seen = rv_picture_as_seen(own);
    return rv_check_not_cancelled(error) ? g_steal_pointer(&seen) : NULL;
}

/* Of a frame with @channels interleaved samples of 16 bits. */
static RvImage *take_channel(const AVFrame *frame, int channel, int channels)
{
    RvImage *map = rv_image_new(frame->width, frame->height, 1);
    for (int y = 0; y < map->height; y++) {
        const guint16 *in = (const void *)(frame->data[0] + (gssize)y * frame->linesize[0]);
        for (int x = 0; x < map->width; x++)
            rv_image_row(map, 0, y)[x] = (float)in[x * channels + channel] / 65535;
    }
    return map;
}

RvImage *rv_video_display_map(const RvVideoDisplay *display, const AVFrame *frame, gboolean prefers_alpha,
                              GError **error)
{
    const gboolean has_alpha =
        prefers_alpha && (av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_ALPHA);
    AVFrame *shown = convert(display, frame, has_alpha ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_GRAY16, error);
    if (!shown)
        return NULL;
    RvImage *map = has_alpha ? take_channel(shown, 3, 4) : take_channel(shown, 0, 1);
    if (has_alpha && rv_alpha_is_opaque(map))
        rv_image_replace(&map, take_channel(shown, 1, 4));
    av_frame_free(&shown);
    return map;
}
