#include "rv-code-points.h"

#include "rv-image.h"
#include "rv-parallel.h"

#include <zimg.h>

enum { ALIGNMENT = 64, REFERENCE_WHITE_NITS = 203, DEFAULT_PEAK_NITS = 1000 };

gboolean rv_code_points_are_hdr(RvCodePoints points)
{
    return points.transfer == ZIMG_TRANSFER_ST2084 || points.transfer == ZIMG_TRANSFER_ARIB_B67;
}

/* Standard definition's primaries are so near BT.709's that players leave them, and films are graded so. */
static gboolean has_other_primaries(RvCodePoints points)
{
    return points.primaries == ZIMG_PRIMARIES_BT470_M ||
           (points.primaries >= ZIMG_PRIMARIES_FILM && points.primaries <= ZIMG_PRIMARIES_ST432_1);
}

/* A video's other curves describe its camera; screens show them all alike. */
static gboolean has_other_curve(RvCodePoints points)
{
    return points.transfer == ZIMG_TRANSFER_LINEAR || points.transfer == ZIMG_TRANSFER_LOG_100 ||
           points.transfer == ZIMG_TRANSFER_LOG_316 ||
           (points.is_photo &&
            (points.transfer == ZIMG_TRANSFER_BT470_M || points.transfer == ZIMG_TRANSFER_BT470_BG));
}

gboolean rv_code_points_are_plain(RvCodePoints points)
{
    return !rv_code_points_are_hdr(points) && !has_other_primaries(points) && !has_other_curve(points) &&
           !points.is_narrow;
}

typedef struct {
    RvCodePoints points;
    guint16 *pixels;
    int width;
    zimg_filter_graph *to_light, *from_light; /* Each for one row. */
} Conversion;

static zimg_image_format row_format(int width, int primaries, int transfer)
{
    zimg_image_format format;
    zimg_image_format_default(&format, ZIMG_API_VERSION);
    format.width = (unsigned)width;
    format.height = 1;
    format.pixel_type = ZIMG_PIXEL_FLOAT;
    format.color_family = ZIMG_COLOR_RGB;
    format.matrix_coefficients = ZIMG_MATRIX_RGB;
    format.color_primaries = primaries;
    format.transfer_characteristics = transfer;
    return format;
}

static void build_graphs(Conversion *conversion)
{
    const RvCodePoints points = conversion->points;
    const gboolean is_hdr = rv_code_points_are_hdr(points);
    const int curve = points.is_photo || points.transfer == ZIMG_TRANSFER_IEC_61966_2_1
                          ? ZIMG_TRANSFER_IEC_61966_2_1
                          : ZIMG_TRANSFER_BT709;
    int primaries = has_other_primaries(points) ? points.primaries : ZIMG_PRIMARIES_BT709;
    if (is_hdr && points.primaries == ZIMG_PRIMARIES_UNSPECIFIED)
        primaries = ZIMG_PRIMARIES_BT2020;
    const zimg_image_format stored =
        row_format(conversion->width, primaries, is_hdr || has_other_curve(points) ? points.transfer : curve);
    const zimg_image_format light = row_format(conversion->width, ZIMG_PRIMARIES_BT709, ZIMG_TRANSFER_LINEAR);
    const zimg_image_format shown = row_format(conversion->width, ZIMG_PRIMARIES_BT709, curve);
    zimg_graph_builder_params options;
    zimg_graph_builder_params_default(&options, ZIMG_API_VERSION);
    options.nominal_peak_luminance = REFERENCE_WHITE_NITS;
    options.allow_approximate_gamma = TRUE;
    conversion->to_light = zimg_filter_graph_build(&stored, &light, &options);
    conversion->from_light = zimg_filter_graph_build(&light, &shown, &options);
}

/* @from and @to hold three planes, @stride floats apart. */
static void run_graph(const zimg_filter_graph *graph, const float *from, float *to, gsize stride)
{
    zimg_image_buffer_const in = {.version = ZIMG_API_VERSION};
    zimg_image_buffer out = {.version = ZIMG_API_VERSION};
    for (gsize c = 0; c < 3; c++) {
        in.plane[c].data = from + c * stride;
        out.plane[c].data = to + c * stride;
    }
    size_t size = 0;
    zimg_filter_graph_get_tmp_size(graph, &size);
    void *scratch = g_aligned_alloc(1, size + ALIGNMENT, ALIGNMENT);
    zimg_filter_graph_process(graph, &in, &out, scratch, NULL, NULL, NULL, NULL);
    g_aligned_free(scratch);
}

/* Light under the knee is kept. Above it, a hyperbola of the same slope brings the peak to white. All three
 * channels get the brightest one's gain, which keeps the hue. */
static void tone_map(float *light, int width, gsize stride, float peak_nits)
{
    const float knee = 0.3f;
    /* Counted in 100 nits, not in reference whites, which leaves a stop for light past the stated peak. */
    const float peak = rv_max((peak_nits > 0 ? peak_nits : DEFAULT_PEAK_NITS) / 100, 1);
    const float bend = 1 / (1 - knee) - 1 / (peak - knee);
    float *red = light, *green = light + stride, *blue = light + 2 * stride;
    for (int x = 0; x < width; x++) {
        const float excess = rv_max(rv_max(red[x], rv_max(green[x], blue[x])) - knee, 0);
        const float gain = (knee + excess / (1 + bend * excess)) / (knee + excess);
        red[x] *= gain;
        green[x] *= gain;
        blue[x] *= gain;
    }
}

static void convert_row(const void *job, int y)
{
    const Conversion *conversion = job;
    const int width = conversion->width;
    const gsize stride = ((gsize)width / ALIGNMENT + 1) * ALIGNMENT;
    guint16 *pixels = conversion->pixels + (gsize)4 * width * y;
    float *coded = g_aligned_alloc0(6 * stride, sizeof(float), ALIGNMENT), *light = coded + 3 * stride;
    const float black = conversion->points.is_narrow ? 16 << 8 : 0;
    const float range = conversion->points.is_narrow ? 219 << 8 : 65535;
    for (gsize c = 0; c < 3; c++)
        for (int x = 0; x < width; x++)
            coded[c * stride + x] = rv_clamp(((float)pixels[4 * x + c] - black) / range, 0, 1);
    run_graph(conversion->to_light, coded, light, stride);
    if (rv_code_points_are_hdr(conversion->points))
        tone_map(light, width, stride, conversion->points.peak_nits);
    run_graph(conversion->from_light, light, coded, stride);
    for (gsize c = 0; c < 3; c++)
        for (int x = 0; x < width; x++)
            pixels[4 * x + c] = (guint16)(65535 * rv_clamp(coded[c * stride + x], 0, 1) + 0.5f);
    g_aligned_free(coded);
}

gboolean rv_code_points_apply(RvCodePoints points, guint16 *pixels, int width, int height, GError **error)
{
    Conversion conversion = {.points = points, .pixels = pixels, .width = width};
    build_graphs(&conversion);
    const gboolean can_convert = conversion.to_light && conversion.from_light;
    if (can_convert) {
        rv_parallel_rows(height, convert_row, &conversion);
    } else {
        char cause[128];
        zimg_get_last_error(cause, sizeof cause);
        rv_fail(error, RV_ERROR_FAILED, _("The colours cannot be converted (%s)"), cause);
    }
    zimg_filter_graph_free(conversion.to_light);
    zimg_filter_graph_free(conversion.from_light);
    return can_convert && rv_check_not_cancelled(error);
}
