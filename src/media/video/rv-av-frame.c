#include "rv-av-frame.h"

#include "rv-container.h"
#include "rv-parallel.h"
#include "rv-planes.h"

#include <libavutil/mastering_display_metadata.h>
#include <libavutil/pixdesc.h>

static gboolean is_plain_matrix(enum AVColorSpace matrix)
{
    return matrix == AVCOL_SPC_BT709 || (matrix >= AVCOL_SPC_FCC && matrix <= AVCOL_SPC_SMPTE240M) ||
           matrix == AVCOL_SPC_BT2020_NCL;
}

static gboolean is_ycbcr(const AVFrame *frame)
{
    const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(frame->format);
    return pixels->nb_components >= 3 && !(pixels->flags & AV_PIX_FMT_FLAG_RGB) &&
           is_plain_matrix(frame->colorspace);
}

const RvSampleFormat *rv_frame_sample_format(const AVFrame *frame, const RvMastering *mastering)
{
    const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(frame->format);
    const int depth = pixels->comp[0].depth;
    RvSampleFormat deep = {.type = RV_SAMPLE_SHORT,
                           .bits = depth <= 10   ? 10
                                   : depth <= 12 ? 12
                                                 : 16,
                           .primaries = frame->color_primaries,
                           .transfer = frame->color_trc ? frame->color_trc : AVCOL_TRC_UNSPECIFIED,
                           .coding.is_video = TRUE};
    if (rv_sample_format_has_hdr_curve(&deep)) {
        deep.mastering = *mastering;
        deep.peak_nits =
            mastering->brightest_pixel > 0 ? (float)mastering->brightest_pixel : mastering->brightest;
    }
    const RvSampleFormat *rgb =
        rv_sample_format_has_srgb_colours(&deep) && depth <= 8 ? &rv_srgb8 : rv_sample_format_new(deep);
    if (!is_ycbcr(frame))
        return rgb;
    const gboolean is_usual = pixels->log2_chroma_w == 1;
    const gboolean is_full_range =
        frame->color_range == AVCOL_RANGE_JPEG || g_str_has_prefix(pixels->name, "yuvj");
    return rv_sample_format_as_planes(rgb, rgb->bits, frame->colorspace, is_full_range,
                                      (const int[]){is_usual, is_usual && pixels->log2_chroma_h == 1});
}

static const void *find_side_data(const AVStream *stream, enum AVPacketSideDataType stream_type,
                                  const AVFrame *frame, enum AVFrameSideDataType frame_type)
{
    const AVFrameSideData *own = frame ? av_frame_get_side_data(frame, frame_type) : NULL;
    return own ? own->data : rv_stream_side_data(stream, stream_type);
}

RvMastering rv_find_mastering(const AVStream *stream, const AVFrame *first)
{
    const AVContentLightMetadata *light =
        find_side_data(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, first, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
    const AVMasteringDisplayMetadata *screen = find_side_data(
        stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, first, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
    RvMastering mastering = {.brightest_pixel = light ? (int)MIN(light->MaxCLL, G_MAXUINT16) : 0,
                             .brightest_frame = light ? (int)MIN(light->MaxFALL, G_MAXUINT16) : 0};
    for (int i = 0; screen && screen->has_primaries && i < 8; i++)
        mastering.screen.points[i / 2][i % 2] = rv_clamp(
            (float)av_q2d(i < 6 ? screen->display_primaries[i / 2][i % 2] : screen->white_point[i % 2]), 0,
            1);
    if (screen && screen->has_luminance) {
        mastering.darkest = rv_clamp((float)av_q2d(screen->min_luminance), 0, 1e4f);
        mastering.brightest = rv_clamp((float)av_q2d(screen->max_luminance), 0, 1e4f);
    }
    return mastering;
}

static AVRational in_steps(float value, int steps)
{
    return (AVRational){(int)lround((double)value * steps), steps};
}

void rv_stream_tag_mastering(AVStream *stream, const RvMastering *mastering)
{
    if (mastering->brightest_pixel > 0)
        *(AVContentLightMetadata *)rv_stream_new_side_data(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL,
                                                           sizeof(AVContentLightMetadata)) =
            (AVContentLightMetadata){.MaxCLL = mastering->brightest_pixel,
                                     .MaxFALL = mastering->brightest_frame};
    if (mastering->brightest <= 0)
        return;
    AVMasteringDisplayMetadata *screen =
        rv_stream_new_side_data(stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, sizeof *screen);
    *screen = (AVMasteringDisplayMetadata){.min_luminance = in_steps(mastering->darkest, 10000),
                                           .max_luminance = in_steps(mastering->brightest, 10000),
                                           .has_primaries = mastering->screen.points[3][1] > 0,
                                           .has_luminance = TRUE};
    for (int i = 0; i < 8; i++)
        *(i < 6 ? &screen->display_primaries[i / 2][i % 2] : &screen->white_point[i % 2]) =
            in_steps(mastering->screen.points[i / 2][i % 2], 50000);
}

enum AVPixelFormat rv_pixel_format_of(const RvSampleFormat *format)
{
    if (!format->coding.matrix)
        return format->type == RV_SAMPLE_BYTE ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGBA64;
    const int *shift = format->coding.chroma_shift;
    const char *layout = "yuv444p";
    if (shift[1])
        layout = "yuv420p";
    else if (shift[0])
        layout = "yuv422p";
    g_autofree char *deep = g_strdup_printf("%s%d", layout, format->bits);
    return av_get_pix_fmt(format->bits > 8 ? deep : layout);
}

AVFrame *rv_av_frame_new(enum AVPixelFormat format, int width, int height)
{
    AVFrame *frame = av_frame_alloc();
    frame->format = format;
    frame->width = width;
    frame->height = height;
    if (av_frame_get_buffer(frame, 0) < 0)
        g_error("out of memory");
    return frame;
}

void rv_av_frame_free(gpointer frame)
{
    av_frame_free((AVFrame **)&frame);
}

static void *row_of(const AVFrame *frame, int plane, int y)
{
    return frame->data[plane] + (gssize)y * frame->linesize[plane];
}

static RvPicture *borrow_planes(const AVFrame *frame, const RvSampleFormat *format)
{
    RvPlane planes[RV_ALPHA];
    for (int i = 0; i < RV_ALPHA; i++)
        planes[i] = (RvPlane){.data = frame->data[i], .stride = frame->linesize[i]};
    return rv_picture_new_lent(format, frame->width, frame->height, FALSE, planes, av_frame_clone(frame),
                               rv_av_frame_free);
}

RvPicture *rv_picture_of_av_frame(const AVFrame *frame, const RvSampleFormat *format, gboolean keeps_alpha)
{
    if (format->coding.matrix)
        return borrow_planes(frame, format);
    const gsize row = rv_pixel_size(format) * frame->width, count = (gsize)4 * frame->width * frame->height;
    void *samples = g_malloc(row * frame->height);
    for (int y = 0; y < frame->height; y++)
        memcpy((guint8 *)samples + y * row, row_of(frame, 0, y), row);
    for (gsize i = 3; !keeps_alpha && i < count; i += 4) {
        if (format->type == RV_SAMPLE_BYTE)
            ((guint8 *)samples)[i] = G_MAXUINT8;
        else
            ((guint16 *)samples)[i] = G_MAXUINT16;
    }
    return rv_picture_new_take(format, frame->width, frame->height, samples);
}

static void release_picture(void *picture, uint8_t *pixels G_GNUC_UNUSED)
{
    rv_picture_unref(picture);
}

static void lend_plane(const RvPicture *picture, const RvPlane *plane, AVFrame *frame, int index)
{
    frame->data[index] = plane->data;
    frame->linesize[index] = (int)plane->stride;
    frame->buf[index] = av_buffer_create(plane->data, (gsize)ABS(plane->stride) * plane->height,
                                         release_picture, rv_picture_ref(picture), AV_BUFFER_FLAG_READONLY);
}

AVFrame *rv_av_frame_of_picture(const RvPicture *picture)
{
    AVFrame *frame = av_frame_alloc();
    frame->format = rv_pixel_format_of(picture->format);
    frame->width = picture->width;
    frame->height = picture->height;
    if (rv_picture_is_planar(picture)) {
        for (int i = 0; i < RV_ALPHA; i++)
            lend_plane(picture, &picture->planes[i], frame, i);
        return frame;
    }
    const RvPlane pixels = {.data = picture->samples,
                            .stride = (gssize)rv_pixel_size(picture->format) * picture->width,
                            .height = picture->height};
    lend_plane(picture, &pixels, frame, 0);
    return frame;
}

enum AVPixelFormat rv_planar_rgb_format(int bits)
{
    if (bits <= 10)
        return AV_PIX_FMT_GBRP10;
    if (bits <= 12)
        return AV_PIX_FMT_GBRP12;
    return AV_PIX_FMT_GBRP16;
}

typedef struct {
    const RvPicture *picture;
    AVFrame *frame;
} Parting;

static void write_rgb_row(const void *job, int y)
{
    const Parting *parting = job;
    const int width = parting->picture->width;
    const float largest = (float)((1 << av_pix_fmt_desc_get(parting->frame->format)->comp[0].depth) - 1);
    g_autofree float *rgba = g_new(float, (gsize)4 * width);
    rv_picture_read_row(parting->picture, y, rgba);
    /* The planes are green, blue and red. */
    for (int plane = 0; plane < 3; plane++) {
        guint16 *out = row_of(parting->frame, plane, y);
        for (int x = 0; x < width; x++)
            out[x] = (guint16)rv_round(largest * rv_clamp(rgba[4 * x + (plane + 1) % 3], 0, 1));
    }
}

AVFrame *rv_planar_rgb_frame(const RvPicture *picture, int bits)
{
    const Parting parting = {picture,
                             rv_av_frame_new(rv_planar_rgb_format(bits), picture->width, picture->height)};
    rv_parallel_rows(picture->height, write_rgb_row, &parting);
    return parting.frame;
}
