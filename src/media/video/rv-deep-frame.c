#include "rv-deep-frame.h"

#include "rv-container.h"
#include "rv-filter-chain.h"
#include "rv-parallel.h"

#include <libavutil/csp.h>
#include <libavutil/mastering_display_metadata.h>
#include <libavutil/pixdesc.h>

/* Y′CbCr reaches from -1.2 to 2.2 in RGB. Shorts with that room still tell 12 bits apart. */
enum { ROOMY_BLACK = 24576, ROOMY_WHITE = ROOMY_BLACK + 16384, ROOMY_BITS = 12 };

static gboolean is_plain_matrix(enum AVColorSpace matrix)
{
    return matrix == AVCOL_SPC_BT709 || (matrix >= AVCOL_SPC_FCC && matrix <= AVCOL_SPC_SMPTE240M) ||
           matrix == AVCOL_SPC_BT2020_NCL;
}

const RvSampleFormat *rv_frame_sample_format(const AVFrame *frame, const RvMastering *mastering,
                                             gboolean as_rgb)
{
    const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(frame->format);
    const int depth = pixels->comp[0].depth;
    RvSampleFormat format = {.type = RV_SAMPLE_SHORT,
                             .bits = depth <= 10   ? 10
                                     : depth <= 12 ? 12
                                                   : 16,
                             .primaries = frame->color_primaries,
                             .transfer = frame->color_trc ? frame->color_trc : AVCOL_TRC_UNSPECIFIED,
                             .coding.is_video = TRUE};
    if (rv_sample_format_has_srgb_colours(&format) && (depth <= 8 || as_rgb))
        return &rv_srgb8;
    if (rv_sample_format_has_hdr_curve(&format)) {
        format.mastering = *mastering;
        format.peak_nits =
            mastering->brightest_pixel > 0 ? (float)mastering->brightest_pixel : mastering->brightest;
    }
    if (as_rgb || pixels->nb_components < 3 || (pixels->flags & AV_PIX_FMT_FLAG_RGB) ||
        !is_plain_matrix(frame->colorspace))
        return rv_sample_format_new(format);
    const gboolean is_usual = pixels->log2_chroma_w == 1;
    format.coding.matrix = frame->colorspace;
    format.coding.is_full_range = frame->color_range == AVCOL_RANGE_JPEG;
    format.coding.chroma_shift[0] = is_usual;
    format.coding.chroma_shift[1] = is_usual && pixels->log2_chroma_h == 1;
    format.type = format.bits > ROOMY_BITS ? RV_SAMPLE_FLOAT : RV_SAMPLE_SHORT;
    format.black = format.bits > ROOMY_BITS ? 0 : ROOMY_BLACK;
    format.white = format.bits > ROOMY_BITS ? 1 : ROOMY_WHITE;
    return rv_sample_format_new(format);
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

enum AVPixelFormat rv_planar_pixel_format(int bits, const int *chroma_shift)
{
    g_autofree char *name = g_strdup_printf("%sp%d",
                                            !chroma_shift     ? "gbr"
                                            : chroma_shift[1] ? "yuv420"
                                            : chroma_shift[0] ? "yuv422"
                                                              : "yuv444",
                                            bits);
    return av_get_pix_fmt(name);
}

enum AVPixelFormat rv_pixel_format_to_read(const RvSampleFormat *format)
{
    return format->coding.matrix ? rv_planar_pixel_format(format->bits, format->coding.chroma_shift)
                                 : AV_PIX_FMT_RGBA64;
}

typedef struct {
    AVFrame *frame;
    RvPicture *picture;
    int shift_x, shift_y;
    float red, green, blue;                          /* Their shares of luma. */
    float black, range, grey, chroma_range, largest; /* In the frame's numbers. */
} Coding;

static Coding coding_of(const AVFrame *frame, const RvPicture *picture, enum AVColorSpace matrix,
                        gboolean is_full_range)
{
    const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(frame->format);
    const AVLumaCoefficients *luma =
        av_csp_luma_coeffs_from_avcsp(is_plain_matrix(matrix) ? matrix : AVCOL_SPC_BT709);
    const float level = (float)(1 << (pixels->comp[0].depth - 8)), largest = 256 * level - 1;
    return (Coding){.frame = (AVFrame *)frame,
                    .picture = (RvPicture *)picture,
                    .shift_x = pixels->log2_chroma_w,
                    .shift_y = pixels->log2_chroma_h,
                    .red = (float)av_q2d(luma->cr),
                    .green = (float)av_q2d(luma->cg),
                    .blue = (float)av_q2d(luma->cb),
                    .black = is_full_range ? 0 : 16 * level,
                    .range = is_full_range ? largest : 219 * level,
                    .grey = 128 * level,
                    .chroma_range = is_full_range ? largest : 224 * level,
                    .largest = largest};
}

static guint16 *plane_row(const AVFrame *frame, int plane, int y)
{
    return (void *)(frame->data[plane] + (gssize)y * frame->linesize[plane]);
}

/* The two pixels that share a sample lie either side of it along its slope, so their mean gives it back
 * exactly. */
static inline void widen_chroma(const Coding *c, int plane, int y, float *narrow, float *out)
{
    const int width = c->frame->width, count = AV_CEIL_RSHIFT(width, c->shift_x), row = y >> c->shift_y;
    const int reach = c->shift_y && row > 0 && row + 1 < AV_CEIL_RSHIFT(c->frame->height, 1);
    const guint16 *own = plane_row(c->frame, plane, row), *above = plane_row(c->frame, plane, row - reach),
                  *below = plane_row(c->frame, plane, row + reach);
    const float down = y % 2 ? 0.125f : -0.125f;
    float *values = c->shift_x ? narrow : out;
    for (int x = 0; x < count; x++)
        values[x] = ((float)own[x] + down * (float)(below[x] - above[x]) - c->grey) / c->chroma_range;
    if (!c->shift_x)
        return;
    out[0] = out[1] = narrow[0];
    out[2 * count - 2] = out[2 * count - 1] = narrow[count - 1];
    for (int x = 1; x < count - 1; x++) {
        out[2 * x] = narrow[x] - 0.125f * (narrow[x + 1] - narrow[x - 1]);
        out[2 * x + 1] = narrow[x] + 0.125f * (narrow[x + 1] - narrow[x - 1]);
    }
}

RV_VECTORISED static void read_row(const void *job, int y)
{
    const Coding c = *(const Coding *)job;
    const int width = c.frame->width;
    g_autofree float *rgba = g_new(float, (gsize)7 * (width + 1));
    float *cb = rgba + 4 * width, *cr = cb + width + 1, *narrow = cr + width + 1;
    widen_chroma(&c, 1, y, narrow, cb);
    widen_chroma(&c, 2, y, narrow, cr);
    const guint16 *luma = plane_row(c.frame, 0, y);
#pragma omp simd
    for (int x = 0; x < width; x++) {
        const float level = ((float)luma[x] - c.black) / c.range, red = 2 * (1 - c.red) * cr[x],
                    blue = 2 * (1 - c.blue) * cb[x];
        rgba[4 * x] = level + red;
        rgba[4 * x + 1] = level - (c.red * red + c.blue * blue) / c.green;
        rgba[4 * x + 2] = level + blue;
        rgba[4 * x + 3] = 1;
    }
    rv_samples_pack(c.picture->format, rgba, width, rv_picture_at(c.picture, 0, y));
}

RvPicture *rv_picture_of_deep_frame(const AVFrame *frame, const RvSampleFormat *format, gboolean keeps_alpha)
{
    if (format->coding.matrix) {
        const Coding coding = coding_of(frame, rv_picture_new_in(format, frame->width, frame->height, FALSE),
                                        format->coding.matrix, format->coding.is_full_range);
        rv_parallel_rows(frame->height, read_row, &coding);
        rv_picture_clear_if_cancelled(coding.picture);
        return coding.picture;
    }
    const gsize row = (gsize)4 * frame->width;
    guint16 *samples = g_new(guint16, row * frame->height);
    for (int y = 0; y < frame->height; y++)
        memcpy(samples + y * row, plane_row(frame, 0, y), row * sizeof *samples);
    for (gsize i = 3; !keeps_alpha && i < row * frame->height; i += 4)
        samples[i] = G_MAXUINT16;
    return rv_picture_new_take(format, frame->width, frame->height, samples);
}

static inline guint16 to_code(const Coding *c, float value)
{
    return (guint16)(int)(rv_clamp(value, 0, c->largest) + 0.5f);
}

static void write_rgb_row(const void *job, int y)
{
    const Coding *c = job;
    g_autofree float *rgba = g_new(float, (gsize)4 * c->frame->width);
    rv_samples_unpack(c->picture->format, rv_picture_at(c->picture, 0, y), c->frame->width, rgba);
    /* The planes are green, blue and red. */
    for (int plane = 0; plane < 3; plane++)
        for (int x = 0; x < c->frame->width; x++)
            plane_row(c->frame, plane, y)[x] = to_code(c, c->largest * rgba[4 * x + (plane + 1) % 3]);
}

/* One row of chroma, which is the mean of its pixels', and the rows of luma that go with it. */
RV_VECTORISED static void write_rows(const void *job, int row)
{
    const Coding c = *(const Coding *)job;
    const int width = c.frame->width, top = row << c.shift_y,
              count = MIN(1 << c.shift_y, c.frame->height - top);
    g_autofree float *rgba = g_new0(float, (gsize)6 * width);
    float *cb = rgba + 4 * width, *cr = cb + width;
    for (int y = top; y < top + count; y++) {
        guint16 *luma = plane_row(c.frame, 0, y);
        rv_samples_unpack(c.picture->format, rv_picture_at(c.picture, 0, y), width, rgba);
#pragma omp simd
        for (int x = 0; x < width; x++) {
            const float level = c.red * rgba[4 * x] + c.green * rgba[4 * x + 1] + c.blue * rgba[4 * x + 2];
            luma[x] = to_code(&c, c.black + c.range * level);
            cb[x] += rgba[4 * x + 2] - level;
            cr[x] += rgba[4 * x] - level;
        }
    }
    for (int plane = 1; plane < 3; plane++) {
        const float *sums = plane == 1 ? cb : cr,
                    gain = c.chroma_range / (4 * (float)count * (1 - (plane == 1 ? c.blue : c.red)));
        guint16 *out = plane_row(c.frame, plane, row);
        for (int x = 0; x < width; x += 1 << c.shift_x)
            out[x >> c.shift_x] =
                to_code(&c, c.grey + gain * (sums[x] + sums[MIN(x + c.shift_x, width - 1)]));
    }
}

AVFrame *rv_deep_frame_of_picture(const RvPicture *picture, enum AVPixelFormat pixel_format,
                                  enum AVColorSpace matrix, gboolean is_full_range)
{
    AVFrame *frame = rv_av_frame_new(pixel_format, picture->width, picture->height);
    const Coding coding = coding_of(frame, picture, matrix, is_full_range);
    const gboolean is_rgb = av_pix_fmt_desc_get(pixel_format)->flags & AV_PIX_FMT_FLAG_RGB;
    frame->colorspace = is_rgb ? AVCOL_SPC_RGB : matrix;
    frame->color_range = is_rgb || is_full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    rv_parallel_rows(AV_CEIL_RSHIFT(frame->height, coding.shift_y), is_rgb ? write_rgb_row : write_rows,
                     &coding);
    return frame;
}
