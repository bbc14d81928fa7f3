#include "rv-film-encoder.h"

#include "rv-av-output.h"
#include "rv-container.h"
#include "rv-converter.h"
#include "rv-deep-frame.h"
#include "rv-filter-chain.h"
#include "rv-parallel.h"
#include "rv-timings.h"
#include <libavutil/pixdesc.h>

struct RvFilmEncoder {
    RvEncoding encoding;
    char *path;
    RvRate rate;
    int frames;
    AVFormatContext *output;
    AVStream *stream;
    AVCodecContext *codec;
    RvFilterChain chain;
    /* While this thread encodes the frame, the caller makes the next, and all above is the thread's. */
    GThread *thread;
    AVFrame *frame;
};

RvFilmEncoder *rv_film_encoder_new(const RvEncoding *encoding, const char *path, RvRate rate)
{
    RvFilmEncoder *encoder = g_new(RvFilmEncoder, 1);
    *encoder = (RvFilmEncoder){.encoding = *encoding, .path = g_strdup(path), .rate = rate};
    return encoder;
}

/* FFmpeg's status for the last frame. */
static int wait_for_frame(RvFilmEncoder *encoder)
{
    return encoder->thread ? GPOINTER_TO_INT(g_thread_join(g_steal_pointer(&encoder->thread))) : 0;
}

void rv_film_encoder_free(RvFilmEncoder *encoder)
{
    wait_for_frame(encoder);
    rv_av_output_close(&encoder->output, AVERROR_EXIT);
    avcodec_free_context(&encoder->codec);
    rv_filter_chain_close(&encoder->chain);
    g_free(encoder->path);
    g_free(encoder);
}

/* Each view repeats its last column or row, so that the border between the views stays in the middle. */
static RvPicture *make_even(const RvPicture *picture, const RvFilmLayout *layout)
{
    const int width = picture->width / layout->across, height = picture->height / layout->down;
    if (width % 2 == 0 && height % 2 == 0)
        return rv_picture_ref(picture);
    const int even_width = width + width % 2, even_height = height + height % 2;
    RvPicture *even =
        rv_picture_new_in(picture->format, even_width * layout->across, even_height * layout->down, FALSE);
    for (int y = 0; y < even->height; y++) {
        const int row = y / even_height * height + MIN(y % even_height, height - 1);
        for (int x = 0; x < even->width; x++) {
            const int column = x / even_width * width + MIN(x % even_width, width - 1);
            memcpy(rv_picture_at(even, x, y), rv_picture_at(picture, column, row),
                   rv_pixel_size(picture->format));
        }
    }
    return even;
}

static enum AVColorSpace matrix_of(const RvSampleFormat *format)
{
    return format->coding.matrix                      ? format->coding.matrix
           : format->primaries == RV_PRIMARIES_BT2020 ? AVCOL_SPC_BT2020_NCL
                                                      : AVCOL_SPC_BT709;
}

static AVFrame *frame_of_picture(const RvEncoding *encoding, const RvPicture *picture)
{
    const RvSampleFormat *format = encoding->format;
    /* A recording may change its colours on the way. */
    g_autoptr(RvPicture) coloured =
        format == &rv_srgb8 ? rv_picture_convert(picture, &rv_srgb8)
        : rv_sample_format_has_srgb_colours(format) && !rv_sample_format_has_srgb_colours(picture->format)
            ? rv_picture_convert(picture, &rv_srgb16)
            : rv_picture_ref(picture);
    g_autoptr(RvPicture) opaque = rv_picture_on_white(coloured);
    g_autoptr(RvPicture) fitted =
        encoding->is_even ? make_even(opaque, &encoding->layout) : rv_picture_ref(opaque);
    if (format == &rv_srgb8)
        return rv_av_frame_of_picture(fitted);
    return rv_deep_frame_of_picture(fitted, av_get_pix_fmt(encoding->pixel_format), matrix_of(format),
                                    format->coding.is_full_range && !encoding->codec->halved_chroma);
}

static AVFrame *frame_of_map(const RvEncoding *encoding, const RvImage *map)
{
    AVFrame *frame = rv_av_frame_new(AV_PIX_FMT_GRAY16, map->width + (encoding->is_even && map->width % 2),
                                     map->height + (encoding->is_even && map->height % 2));
    frame->color_range = AVCOL_RANGE_JPEG;
    for (int y = 0; y < frame->height; y++) {
        guint16 *row = (void *)(frame->data[0] + (gssize)y * frame->linesize[0]);
        for (int x = 0; x < frame->width; x++)
            row[x] = (guint16)(rv_clamp(rv_image_at(map, 0, x, y), 0, 1) * 65535 + 0.5f);
    }
    return frame;
}

/* In x265's own words and units. The containers hold the same for every codec. */
static void describe_mastering(const RvMastering *mastering, GString *options)
{
    static const int order[] = {1, 2, 0, 3};
    static const char *const names[] = {"R", "G", "B", "WP"};
    if (mastering->brightest_pixel > 0)
        g_string_append_printf(options, ":max-cll=%d,%d", mastering->brightest_pixel,
                               mastering->brightest_frame);
    if (mastering->brightest <= 0)
        return;
    g_string_append(options, ":master-display=");
    for (int i = 0; i < 4; i++) {
        const float *point = mastering->screen.points[order[i]];
        g_string_append_printf(options, "%s(%d,%d)", names[order[i]], rv_round(50000 * point[0]),
                               rv_round(50000 * point[1]));
    }
    g_string_append_printf(options, "L(%ld,%ld)", lround(1e4 * mastering->brightest),
                           lround(1e4 * mastering->darkest));
}

static char *describe_options(const RvEncoding *encoding, gboolean is_large)
{
    const RvCodec *codec = encoding->codec;
    GString *options = g_string_new(codec->options);
    const char *mode = encoding->tagged ? encoding->layout.stereo_mode : NULL;
    if (g_str_equal(codec->id, "h264")) {
        /* The message can only say that the left view comes first. */
        g_string_append(options, !g_strcmp0(mode, "left_right")   ? ":frame-packing=3"
                                 : !g_strcmp0(mode, "top_bottom") ? ":frame-packing=4"
                                                                  : "");
        g_string_append(options,
                        is_large ? ":rc-lookahead=0:sync-lookahead=0:sliced-threads=1:bframes=0:ref=1" : "");
    }
    if (g_str_equal(codec->id, "hevc"))
        describe_mastering(&encoding->format->mastering, options);
    g_string_append(options, is_large && g_str_equal(codec->id, "hevc")
                                 ? ":rc-lookahead=2:bframes=1:ref=1:frame-threads=1"
                             : is_large ? " lag-in-frames=0"
                                        : "");
    const float coarseness = rv_mix((float)codec->worst, (float)codec->best, (float)encoding->quality / 100);
    /* ProRes's is a plain step, which would round two more bits away again. */
    if (g_str_equal(codec->id, "prores"))
        g_string_append_printf(options, " global_quality=%d*QP2LAMBDA",
                               MAX(rv_round(coarseness / (encoding->format == &rv_srgb8 ? 1 : 4)), 1));
    else if (codec->best != codec->worst)
        g_string_append_printf(options, " crf=%d", rv_round(coarseness));
    if (encoding->is_hasty && codec->hasty_options)
        g_string_append_printf(options, " %s", codec->hasty_options);
    return g_string_free(options, FALSE);
}

static int start(RvFilmEncoder *encoder, const AVFrame *model)
{
    const RvEncoding *encoding = &encoder->encoding;
    const AVCodec *codec = avcodec_find_encoder_by_name(encoding->codec->encoder);
    int status =
        codec ? rv_av_output_open(&encoder->output, "matroska", encoder->path) : AVERROR_ENCODER_NOT_FOUND;
    if (status < 0)
        return status;
    const gboolean is_yuv = encoding->codec->halved_chroma != NULL;
    AVCodecContext *context = encoder->codec = avcodec_alloc_context3(codec);
    context->width = model->width;
    context->height = model->height;
    context->pix_fmt = av_get_pix_fmt(encoding->pixel_format);
    context->framerate = (AVRational){encoder->rate.frames, encoder->rate.seconds};
    context->time_base = av_inv_q(context->framerate);
    context->thread_count = rv_parallel_threads() > 1 ? MIN(rv_parallel_threads() * 3 / 2, 16) : 1;
    const RvSampleFormat *format = encoding->format;
    const gboolean is_deep = format != &rv_srgb8;
    context->color_range = is_deep ? model->color_range : is_yuv ? AVCOL_RANGE_MPEG : AVCOL_RANGE_JPEG;
    context->colorspace = is_deep ? model->colorspace : is_yuv ? AVCOL_SPC_BT709 : AVCOL_SPC_UNSPECIFIED;
    context->color_primaries =
        rv_sample_format_has_other_primaries(format) ? format->primaries : AVCOL_PRI_BT709;
    context->color_trc = rv_sample_format_has_other_curve(format) ? format->transfer : AVCOL_TRC_BT709;

    /* Encoders hold dozens of frames to plan ahead, unless they are told to hold few. */
    g_autofree char *options =
        describe_options(encoding, (double)model->width * model->height > RV_LARGE_FRAME_PIXELS);
    g_autofree char *filters = g_strdup_printf(
        "%sformat=%s", is_yuv && !is_deep ? "scale=out_color_matrix=bt709:out_range=tv:flags=area," : "",
        encoding->pixel_format);
    status = rv_av_add_encoded_stream(encoder->output, context, options, &encoder->stream);
    if (status >= 0)
        status = rv_filter_chain_open(&encoder->chain, model, filters);
    return status < 0 ? status : avformat_write_header(encoder->output, NULL);
}

static gpointer encode_frame(gpointer data)
{
    RvFilmEncoder *encoder = data;
    g_auto(RvTimer) timer = rv_timer_start("(encoding)");
    AVFrame *frame = g_steal_pointer(&encoder->frame);
    int status = encoder->codec ? 0 : start(encoder, frame);
    if (status >= 0)
        status = rv_filter_chain_run(&encoder->chain, frame);
    frame->pts = encoder->frames++;
    if (status >= 0) {
        /* ProRes writes these into every frame. */
        frame->colorspace = encoder->codec->colorspace;
        frame->color_primaries = encoder->codec->color_primaries;
        frame->color_trc = encoder->codec->color_trc;
        status = rv_av_encode(encoder->output, encoder->stream, encoder->codec, frame);
    }
    av_frame_free(&frame);
    return GINT_TO_POINTER(status);
}

gboolean rv_film_encoder_put(RvFilmEncoder *encoder, const RvPicture *picture, const RvImage *map,
                             GError **error)
{
    if (!rv_av_check_written(wait_for_frame(encoder), error))
        return FALSE;
    encoder->frame =
        picture ? frame_of_picture(&encoder->encoding, picture) : frame_of_map(&encoder->encoding, map);
    encoder->thread = g_thread_new("relievo-encoder", encode_frame, encoder);
    return TRUE;
}

gboolean rv_film_encoder_finish(RvFilmEncoder *encoder, GError **error)
{
    int status = wait_for_frame(encoder);
    if (status >= 0)
        status = rv_av_encode(encoder->output, encoder->stream, encoder->codec, NULL);
    return rv_av_check_written(rv_av_output_close(&encoder->output, status), error);
}

const char *rv_film_encoder_version(void)
{
    return av_version_info();
}
