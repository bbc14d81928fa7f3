#include "rv-video-encoder.h"

#include "rv-av-frame.h"
#include "rv-av-output.h"
#include "rv-container.h"
#include "rv-converter.h"
#include "rv-filter-chain.h"
#include "rv-letterbox.h"
#include "rv-parallel.h"
#include "rv-timings.h"
#include <libavutil/pixdesc.h>

struct RvVideoEncoder {
    RvEncoding encoding;
    char *path;
    RvRate rate;
    int frames;
    AVFormatContext *output;
    AVStream *stream;
    AVCodecContext *codec;
    RvFilterChain chain;
    /* While its one thread encodes a frame, the caller makes the next, and all above is the thread's. */
    GThreadPool *pool;
    GAsyncQueue *encoded; /* It gets the encoder itself after each frame. */
    gboolean is_encoding;
    int status; /* FFmpeg's, for the last frame. */
};

static void encode_frame(gpointer frame, gpointer data);

RvVideoEncoder *rv_video_encoder_new(const RvEncoding *encoding, const char *path, RvRate rate)
{
    RvVideoEncoder *encoder = g_new(RvVideoEncoder, 1);
    *encoder = (RvVideoEncoder){.encoding = *encoding,
                                .path = g_strdup(path),
                                .rate = rate,
                                .pool = g_thread_pool_new(encode_frame, encoder, 1, TRUE, NULL),
                                .encoded = g_async_queue_new()};
    return encoder;
}

static int wait_for_frame(RvVideoEncoder *encoder)
{
    if (encoder->is_encoding)
        g_async_queue_pop(encoder->encoded);
    encoder->is_encoding = FALSE;
    return encoder->status;
}

void rv_video_encoder_free(RvVideoEncoder *encoder)
{
    wait_for_frame(encoder);
    g_thread_pool_free(encoder->pool, FALSE, TRUE);
    g_async_queue_unref(encoder->encoded);
    rv_av_output_close(&encoder->output, AVERROR_EXIT);
    avcodec_free_context(&encoder->codec);
    rv_filter_chain_close(&encoder->chain);
    g_free(encoder->path);
    g_free(encoder);
}

static gboolean has_odd_views(const RvPicture *picture, const RvVideoLayout *layout)
{
    return picture->width / layout->across % 2 || picture->height / layout->down % 2;
}

/* Each view repeats its last column or row, so that the border between the views stays in the middle. */
static RvPicture *make_even(const RvPicture *picture, const RvVideoLayout *layout)
{
    const int width = picture->width / layout->across, height = picture->height / layout->down;
    const int even_width = width + width % 2, even_height = height + height % 2;
    g_autoptr(RvPicture) rgb = rv_picture_repack(picture, rv_sample_format_as_rgb(picture->format));
    RvPicture *even = rv_picture_new_in(rgb->format, even_width * layout->across, even_height * layout->down,
                                        rgb->has_alpha);
    for (int y = 0; y < even->height; y++) {
        const int row = y / even_height * height + MIN(y % even_height, height - 1);
        for (int x = 0; x < even->width; x++) {
            const int column = x / even_width * width + MIN(x % even_width, width - 1);
            memcpy(rv_picture_at(even, x, y), rv_picture_at(rgb, column, row), rv_pixel_size(rgb->format));
        }
    }
    return even;
}

/* A recording may change its colours on the way. */
static RvPicture *bring_to_colours(const RvPicture *picture, const RvEncoding *encoding)
{
    const RvSampleFormat *format = encoding->format;
    if (rv_sample_format_has_srgb_colours(format) && !rv_sample_format_has_srgb_colours(picture->format))
        return rv_picture_convert(picture, format == &rv_srgb8 ? &rv_srgb8 : &rv_srgb16);
    if (format == &rv_srgb8 && !encoding->planes)
        return rv_picture_convert(picture, &rv_srgb8);
    return rv_picture_ref(picture);
}

static RvPicture *fit_to_screen(const RvPicture *picture, const RvEncoding *encoding)
{
    const RvVideoLayout *layout = &encoding->layout;
    if (encoding->screen.width == 0)
        return rv_picture_ref(picture);
    /* Only planes are enlarged sharply, and these must have chroma of its own for each view. */
    const gboolean is_even = picture->width % (2 * layout->across * layout->aspect[0]) == 0 &&
                             picture->height % (2 * layout->down * layout->aspect[1]) == 0;
    const RvSampleFormat *planes = encoding->planes;
    if (planes && !is_even)
        planes = rv_sample_format_with_full_chroma(planes);
    g_autoptr(RvPicture) coded = rv_picture_repack(picture, planes ? planes : picture->format);
    return rv_letterbox(coded, layout, &encoding->screen);
}

/* The stereo stage's planes usually pass through all of this untouched. */
static AVFrame *frame_of_picture(const RvEncoding *encoding, const RvPicture *picture)
{
    g_autoptr(RvPicture) coloured = bring_to_colours(picture, encoding);
    g_autoptr(RvPicture) opaque =
        encoding->has_alpha ? rv_picture_ref(coloured) : rv_picture_on_white(coloured);
    g_autoptr(RvPicture) framed = fit_to_screen(opaque, encoding);
    g_autoptr(RvPicture) fitted = encoding->is_even && has_odd_views(framed, &encoding->layout)
                                      ? make_even(framed, &encoding->layout)
                                      : rv_picture_ref(framed);
    if (encoding->has_alpha) {
        g_autoptr(RvPicture) rgba =
            rv_picture_repack(fitted, encoding->format == &rv_srgb8 ? &rv_srgb8 : &rv_srgb16);
        return rv_av_frame_of_picture(rgba);
    }
    if (!encoding->planes && encoding->format != &rv_srgb8)
        return rv_planar_rgb_frame(fitted, encoding->format->bits);
    g_autoptr(RvPicture) coded = rv_picture_repack(fitted, encoding->planes ? encoding->planes : &rv_srgb8);
    return rv_av_frame_of_picture(coded);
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
    const gboolean has_level = g_str_equal(codec->id, "h264") && encoding->screen.level > 0;
    /* Level 4.0 allows 25 Mbit/s. */
    if (has_level)
        g_string_append_printf(options, ":level=%d:vbv-maxrate=24000:vbv-bufsize=25000",
                               encoding->screen.level);
    if (g_str_equal(codec->id, "hevc"))
        describe_mastering(&encoding->format->mastering, options);
    if (is_large && g_str_equal(codec->id, "hevc"))
        g_string_append(options, ":rc-lookahead=2:bframes=1:ref=1:frame-threads=1");
    else if (is_large)
        g_string_append(options, " lag-in-frames=0");
    const float coarseness = rv_mix((float)codec->worst, (float)codec->best, (float)encoding->quality / 100);
    const gboolean has_qp = encoding->is_hasty && codec->has_hasty_qp && !has_level;
    /* ProRes's is a plain step, which would round two more bits away again. */
    if (g_str_equal(codec->id, "prores"))
        g_string_append_printf(options, " global_quality=%d*QP2LAMBDA",
                               MAX(rv_round(coarseness / (encoding->format == &rv_srgb8 ? 1 : 4)), 1));
    else if (codec->best != codec->worst)
        g_string_append_printf(options, " %s=%d", has_qp ? "qp" : "crf", rv_round(coarseness));
    if (encoding->is_hasty && codec->hasty_options)
        g_string_append_printf(options, " %s", codec->hasty_options);
    return g_string_free(options, FALSE);
}

static int start(RvVideoEncoder *encoder, const AVFrame *model)
{
    const RvEncoding *encoding = &encoder->encoding;
    const AVCodec *codec = avcodec_find_encoder_by_name(encoding->codec->encoder);
    int status =
        codec ? rv_av_output_open(&encoder->output, "matroska", encoder->path) : AVERROR_ENCODER_NOT_FOUND;
    if (status < 0)
        return status;
    AVCodecContext *context = avcodec_alloc_context3(codec);
    encoder->codec = context;
    context->width = model->width;
    context->height = model->height;
    context->pix_fmt = av_get_pix_fmt(encoding->pixel_format);
    context->framerate = (AVRational){encoder->rate.frames, encoder->rate.seconds};
    context->time_base = av_inv_q(context->framerate);
    context->thread_count = rv_parallel_threads() > 1 ? MIN(rv_parallel_threads() * 3 / 2, 16) : 1;
    const RvSampleFormat *format = encoding->format;
    const RvSampleFormat *planes = encoding->planes;
    context->color_range = planes && !planes->coding.is_full_range ? AVCOL_RANGE_MPEG : AVCOL_RANGE_JPEG;
    context->colorspace = format == &rv_srgb8 ? AVCOL_SPC_UNSPECIFIED : AVCOL_SPC_RGB;
    if (planes)
        context->colorspace = planes->coding.matrix;
    context->color_primaries =
        rv_sample_format_has_other_primaries(format) ? format->primaries : AVCOL_PRI_BT709;
    context->color_trc = rv_sample_format_has_other_curve(format) ? format->transfer : AVCOL_TRC_BT709;

    /* Encoders hold dozens of frames to plan ahead, unless they are told to hold few. */
    g_autofree char *options =
        describe_options(encoding, (double)model->width * model->height > RV_LARGE_FRAME_PIXELS);
    g_autofree char *scale =
        g_strdup_printf("scale=out_color_matrix=%s:out_range=tv,",
                        context->colorspace == AVCOL_SPC_BT2020_NCL ? "bt2020" : "bt709");
    g_autofree char *filters = g_strdup_printf("%sformat=%s", planes ? scale : "", encoding->pixel_format);
    status = rv_av_add_encoded_stream(encoder->output, context, options, &encoder->stream);
    /* Maps, 8-bit RGB and alpha are still to be laid out. */
    if (status >= 0 && model->format != context->pix_fmt)
        status = rv_filter_chain_open(&encoder->chain, model, filters);
    return status < 0 ? status : avformat_write_header(encoder->output, NULL);
}

static int encode(RvVideoEncoder *encoder, AVFrame *frame)
{
    g_auto(RvTimer) timer = rv_timer_start("(encoding)");
    int status = encoder->codec ? 0 : start(encoder, frame);
    if (status >= 0 && encoder->chain.graph)
        status = rv_filter_chain_run(&encoder->chain, frame);
    frame->pts = encoder->frames++;
    if (status >= 0) {
        /* ProRes writes these into every frame. */
        frame->colorspace = encoder->codec->colorspace;
        frame->color_range = encoder->codec->color_range;
        frame->color_primaries = encoder->codec->color_primaries;
        frame->color_trc = encoder->codec->color_trc;
        status = rv_av_encode(encoder->output, encoder->stream, encoder->codec, frame);
    }
    av_frame_free(&frame);
    return status;
}

static void encode_frame(gpointer frame, gpointer data)
{
    RvVideoEncoder *encoder = data;
    encoder->status = encode(encoder, frame);
    g_async_queue_push(encoder->encoded, encoder);
}

gboolean rv_video_encoder_put(RvVideoEncoder *encoder, const RvPicture *picture, const RvImage *map,
                              GError **error)
{
    if (!rv_av_check_written(wait_for_frame(encoder), error))
        return FALSE;
    AVFrame *frame =
        picture ? frame_of_picture(&encoder->encoding, picture) : frame_of_map(&encoder->encoding, map);
    encoder->is_encoding = TRUE;
    g_thread_pool_push(encoder->pool, frame, NULL);
    return TRUE;
}

gboolean rv_video_encoder_finish(RvVideoEncoder *encoder, GError **error)
{
    g_auto(RvTimer) timer = rv_timer_start("(flushing)");
    int status = wait_for_frame(encoder);
    if (status >= 0)
        status = rv_av_encode(encoder->output, encoder->stream, encoder->codec, NULL);
    return rv_av_check_written(rv_av_output_close(&encoder->output, status), error);
}

const char *rv_video_encoder_version(void)
{
    return av_version_info();
}
