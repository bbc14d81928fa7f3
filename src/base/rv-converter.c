#include "rv-converter.h"

#include "rv-parallel.h"
#include "rv-planes.h"
#include "rv-profile.h"
#include "rv-timings.h"

#include <lcms2.h>
#include <zimg.h>

enum { BAND = 8, ALIGNMENT = 64, REFERENCE_WHITE_NITS = 203 };

struct RvConverter {
    const RvSampleFormat *from, *to;
    int width;
    gsize stride; /* Between the planes of a row, in floats. */
    cmsHTRANSFORM
        direct; /* All the way, for whole numbers with a profile. Otherwise any of these, in order: */
    cmsHTRANSFORM profile_to_light;
    zimg_filter_graph *to_light, *from_light;
};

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

static zimg_filter_graph *build_graph(zimg_image_format from, zimg_image_format to, gboolean is_exact)
{
    zimg_graph_builder_params options;
    zimg_graph_builder_params_default(&options, ZIMG_API_VERSION);
    options.nominal_peak_luminance = REFERENCE_WHITE_NITS;
    options.allow_approximate_gamma = (char)!is_exact;
    return zimg_filter_graph_build(&from, &to, &options);
}

static cmsHTRANSFORM build_transform(GBytes *from, cmsUInt32Number from_layout, cmsHPROFILE to,
                                     cmsUInt32Number to_layout)
{
    cmsHPROFILE own =
        cmsOpenProfileFromMem(g_bytes_get_data(from, NULL), (cmsUInt32Number)g_bytes_get_size(from));
    cmsHTRANSFORM transform =
        cmsCreateTransform(own, from_layout, to, to_layout, INTENT_PERCEPTUAL,
                           cmsFLAGS_BLACKPOINTCOMPENSATION | cmsFLAGS_COPY_ALPHA | cmsFLAGS_NOCACHE);
    cmsCloseProfile(own);
    cmsCloseProfile(to);
    return transform;
}

static void prepare_profile(RvConverter *self)
{
    static const cmsUInt32Number layouts[] = {TYPE_RGBA_8, TYPE_RGBA_16};
    if (self->from->type != RV_SAMPLE_FLOAT && self->to->type != RV_SAMPLE_FLOAT) {
        self->direct = build_transform(self->from->profile, layouts[self->from->type],
                                       cmsCreate_sRGBProfile(), layouts[self->to->type]);
        return;
    }
    g_autoptr(GBytes) light = rv_profile_new(&rv_bt709_chromaticities, TRUE);
    self->profile_to_light = build_transform(
        self->from->profile, TYPE_RGBA_FLT,
        cmsOpenProfileFromMem(g_bytes_get_data(light, NULL), (cmsUInt32Number)g_bytes_get_size(light)),
        TYPE_RGBA_FLT);
}

RvConverter *rv_converter_new(const RvSampleFormat *from, const RvSampleFormat *to, int width)
{
    RvConverter *self = g_new(RvConverter, 1);
    *self = (RvConverter){
        .from = from, .to = to, .width = width, .stride = ((gsize)width / ALIGNMENT + 1) * ALIGNMENT};
    /* zimg's quick HLG is another curve than its exact one, and a picture must look the same at any bits. */
    const gboolean wants_light = to == &rv_linear_floats;
    const gboolean is_exact = to != &rv_srgb8 && from->transfer != RV_TRANSFER_HLG;
    if (rv_sample_format_has_srgb_colours(from) && !wants_light)
        return self;
    const int curve = from->coding.is_video && from->transfer != RV_TRANSFER_SRGB && !wants_light
                          ? ZIMG_TRANSFER_BT709
                          : RV_TRANSFER_SRGB;
    const zimg_image_format light = row_format(width, RV_PRIMARIES_BT709, RV_TRANSFER_LINEAR);
    const zimg_image_format stored =
        row_format(width, rv_sample_format_has_other_primaries(from) ? from->primaries : RV_PRIMARIES_BT709,
                   rv_sample_format_has_other_curve(from) ? from->transfer : curve);
    if (from->profile)
        prepare_profile(self);
    else
        self->to_light = build_graph(stored, light, is_exact);
    if (!wants_light && !self->direct)
        self->from_light = build_graph(light, row_format(width, RV_PRIMARIES_BT709, curve), is_exact);
    return self;
}

void rv_converter_free(RvConverter *converter)
{
    g_clear_pointer(&converter->direct, cmsDeleteTransform);
    g_clear_pointer(&converter->profile_to_light, cmsDeleteTransform);
    zimg_filter_graph_free(converter->to_light);
    zimg_filter_graph_free(converter->from_light);
    g_free(converter);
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
RV_VECTORISED static void tone_map(float *light, int width, gsize stride, float peak_nits)
{
    const float knee = 0.3f;
    /* Counted in 100 nits, not in reference whites, which leaves a stop for light past the stated peak. */
    const float peak = rv_max(peak_nits / 100, 1);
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

/* zimg works on planes. */
RV_VECTORISED static void convert_planes(const RvConverter *self, float *rgba)
{
    const gsize stride = self->stride;
    const int width = self->width;
    float *planes = g_aligned_alloc0(6 * stride, sizeof(float), ALIGNMENT);
    float *coded = planes;
    float *light = planes + 3 * stride;
    const gboolean is_bounded = self->from->type != RV_SAMPLE_FLOAT && !self->profile_to_light;
    const float low = is_bounded ? 0 : -1e30f;
    const float high = is_bounded ? 1 : 1e30f;
    for (gsize c = 0; c < 3; c++)
        for (int x = 0; x < width; x++)
            (self->to_light ? coded : light)[c * stride + x] = rv_clamp(rgba[4 * x + c], low, high);
    if (self->to_light)
        run_graph(self->to_light, coded, light, stride);
    if (self->from_light && self->from->peak_nits > 0)
        tone_map(light, width, stride, self->from->peak_nits);
    if (self->from_light)
        run_graph(self->from_light, light, coded, stride);
    for (gsize c = 0; c < 3; c++)
        for (int x = 0; x < width; x++)
            rgba[4 * x + c] = (self->from_light ? coded : light)[c * stride + x];
    g_aligned_free(planes);
}

void rv_converter_pixels(const RvConverter *converter, float *rgba, void *out)
{
    const int width = converter->width;
    if (converter->direct) {
        g_autofree void *own = g_malloc(width * rv_pixel_size(converter->from));
        rv_samples_pack(converter->from, rgba, width, own);
        cmsDoTransform(converter->direct, own, out, width);
        return;
    }
    /* Dividing and multiplying again would not return every float. */
    const gboolean keeps_alpha = converter->from->is_premultiplied && converter->to->is_premultiplied;
    for (int i = 0; converter->from->is_premultiplied && !keeps_alpha && i < 4 * width; i++)
        rgba[i] /= i % 4 < 3 && rgba[i | 3] > 0 ? rgba[i | 3] : 1;
    if (converter->profile_to_light)
        cmsDoTransform(converter->profile_to_light, rgba, rgba, width);
    if (converter->to_light || converter->from_light)
        convert_planes(converter, rgba);
    for (int i = 0; converter->to->is_premultiplied && !keeps_alpha && i < 4 * width; i++)
        rgba[i] *= i % 4 < 3 ? rgba[i | 3] : 1;
    rv_samples_pack(converter->to, rgba, width, out);
}

typedef struct {
    const RvConverter *converter;
    const RvPicture *in;
    RvPicture *out;
} Conversion;

static void convert_band(const void *job, int band)
{
    const Conversion *c = job;
    const int width = c->in->width, end = MIN((band + 1) * BAND, c->in->height);
    g_autofree float *upper = g_new(float, (gsize)4 * width);
    g_autofree float *lower = g_new(float, (gsize)4 * width);
    for (int y = band * BAND; y < end; y++) {
        if (c->converter->direct) {
            cmsDoTransform(c->converter->direct, rv_picture_at(c->in, 0, y), rv_picture_at(c->out, 0, y),
                           width);
            continue;
        }
        rv_picture_read_row(c->in, y, y % 2 ? lower : upper);
        if (!rv_picture_is_planar(c->out))
            rv_converter_pixels(c->converter, y % 2 ? lower : upper, rv_picture_at(c->out, 0, y));
        else if (y % 2 || y + 1 == end)
            rv_picture_write_rows(c->out, 0, y - y % 2, width,
                                  (const float *[]){upper, y % 2 ? lower : NULL});
    }
}

static RvPicture *convert_with(const RvConverter *converter, const RvPicture *picture)
{
    rv_timings_count("(conversions)");
    const Conversion conversion = {
        converter, picture,
        rv_picture_new_in(converter->to, picture->width, picture->height, picture->has_alpha)};
    rv_parallel_rows((picture->height + BAND - 1) / BAND, convert_band, &conversion);
    rv_picture_clear_if_cancelled(conversion.out);
    return conversion.out;
}

RvPicture *rv_picture_convert(const RvPicture *picture, const RvSampleFormat *to)
{
    if (picture->format == to)
        return rv_picture_ref(picture);
    g_autoptr(RvConverter) converter = rv_converter_new(picture->format, to, picture->width);
    return convert_with(converter, picture);
}

RvPicture *rv_picture_repack(const RvPicture *picture, const RvSampleFormat *to)
{
    return picture->format == to
               ? rv_picture_ref(picture)
               : convert_with(&(RvConverter){.from = picture->format, .to = to, .width = picture->width},
                              picture);
}

RvPicture *rv_picture_as_seen(const RvPicture *picture)
{
    RvPicture *seen = rv_picture_convert(picture, &rv_srgb8);
    if (seen != picture)
        seen->own = rv_picture_ref(picture);
    return seen;
}

RvPicture *rv_picture_own_as_rgb(const RvPicture *picture)
{
    const RvPicture *own = rv_picture_own(picture);
    const RvSampleFormat *format = rv_sample_format_as_rgb(own->format);
    return rv_picture_repack(format == picture->format ? picture : own, format);
}
