#include "rv-resample.h"

#include "rv-converter.h"
#include "rv-parallel.h"
#include "rv-planes.h"
#include "rv-row-sums.h"
#include "rv-srgb.h"

/* Rows are made this many at a time, and taps are summed this many at a time. */
enum { BAND = 16, LANES = 4 };

/* Positions are made this many at a time, where that is possible. */
enum { GROUP = 8, SPARE = 2 * GROUP };

typedef float Lanes __attribute__((vector_size(16), aligned(4)));
typedef float Group __attribute__((vector_size(32), aligned(4)));
typedef int GroupPlaces __attribute__((vector_size(32), aligned(4)));

/* For each output position along one axis, the source positions that make it. */
typedef struct {
    int taps;
    int stride; /* Between the weights of two positions. Zeroes fill them up to whole lanes. */
    int *first;
    float *weights;
    float *grouped; /* Optional: the same for each group, tap by tap. */
} Axis;

typedef struct {
    Axis across, down;
    RvRect part;
    int width, height;
    /* One of these is read, and one written. */
    RvPlane plane;
    const RvPicture *picture;
    RvPlane out_plane;
    RvImage *out_image;
    RvPicture *out_picture;
    float largest; /* Of the codes in a plane of whole numbers. */
} Resize;

RvRect rv_region_pixels(RvRegion region, int width, int height)
{
    const int x = rv_clamp_index(rv_round(region.left * (float)width), width);
    const int y = rv_clamp_index(rv_round(region.top * (float)height), height);
    return (RvRect){x, y, CLAMP(rv_round(region.right * (float)width) - x, 1, width - x),
                    CLAMP(rv_round(region.bottom * (float)height) - y, 1, height - y)};
}

static Axis plan_axis(int from, int to, RvFilter filter)
{
    const double step = (double)from / to, stretch = MAX(step, 1);
    const double reach = from == to ? 0.5 : stretch * (filter == RV_FILTER_CUBIC ? 2 : 1);
    const int taps = MIN((int)ceil(2 * reach), from), stride = (taps + LANES - 1) / LANES * LANES;
    const Axis axis = {taps, stride, g_new0(int, to + GROUP), g_new0(float, (gsize)(to + LANES) * stride)};
    for (int i = 0; i < to; i++) {
        const double centre = (i + 0.5) * step - 0.5;
        float *weights = axis.weights + (gsize)i * stride, sum = 0;
        axis.first[i] = rv_clamp_index((int)floor(centre - reach) + 1, from - taps + 1);
        for (int t = 0; t < taps; t++) {
            const float x = (float)((axis.first[i] + t - centre) / stretch);
            sum += weights[t] = filter == RV_FILTER_CUBIC ? rv_cubic(x) : rv_max(1 - fabsf(x), 0);
        }
        for (int t = 0; t < taps; t++)
            weights[t] /= sum;
    }
    return axis;
}

static void group_weights(Axis *axis, int count)
{
    const int padded = (count + GROUP - 1) / GROUP * GROUP;
    for (int i = count; i < padded; i++)
        axis->first[i] = axis->first[count - 1];
    for (int i = 0; i < padded; i += GROUP)
        if (axis->first[i + GROUP - 1] - axis->first[i] >= 2 * GROUP)
            return;
    axis->grouped = g_new0(float, (gsize)padded * axis->taps);
    for (int i = 0; i < count; i++)
        for (int t = 0; t < axis->taps; t++)
            axis->grouped[((gsize)(i / GROUP) * axis->taps + t) * GROUP + i % GROUP] =
                axis->weights[(gsize)i * axis->stride + t];
}

static void plan_resize(Resize *resize, RvFilter filter)
{
    resize->across = plan_axis(resize->part.width, resize->width, filter);
    group_weights(&resize->across, resize->width);
    resize->down = plan_axis(resize->part.height, resize->height, filter);
}

static void run_resize(const Resize *resize, RvRowFunc band)
{
    rv_parallel_rows((resize->height + BAND - 1) / BAND, band, resize);
}

static void clear_resize(Resize *resize)
{
    g_free(resize->across.first);
    g_free(resize->across.weights);
    g_free(resize->across.grouped);
    g_free(resize->down.first);
    g_free(resize->down.weights);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Resize, clear_resize)

/* A value that is not a number spreads only as far as the filter reaches, so the spare lanes are masked. */
static inline Lanes weigh_taps(const Axis *axis, int stride, const float *in, int x)
{
    typedef int Mask __attribute__((vector_size(16)));
    const float *taps = in + axis->first[x], *weights = axis->weights + (gsize)x * stride;
    const int last = stride - LANES;
    const Mask used = (Mask){0, 1, 2, 3} < axis->taps - last;
    Lanes sum = (Lanes)((Mask) * (const Lanes *)(taps + last) & used) * *(const Lanes *)(weights + last);
    for (int t = 0; t < last; t += LANES)
        sum += *(const Lanes *)(taps + t) * *(const Lanes *)(weights + t);
    return sum;
}

static inline Lanes add_pairs(Lanes a, Lanes b)
{
    return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
}

/* @in and @out have LANES floats to spare. */
static inline void resample(const Axis *axis, int stride, const float *in, int count, float *restrict out)
{
    for (int x = 0; x < count; x += LANES)
        *(Lanes *)(out + x) =
            add_pairs(add_pairs(weigh_taps(axis, stride, in, x), weigh_taps(axis, stride, in, x + 1)),
                      add_pairs(weigh_taps(axis, stride, in, x + 2), weigh_taps(axis, stride, in, x + 3)));
}

static inline void add_taps(const float *from, const GroupPlaces *places, const Group *weights, Group *sum)
{
#ifdef __clang__
    for (int i = 0; i < GROUP; i++)
        (*sum)[i] += (*weights)[i] * from[(*places)[i]];
#else
    *sum += *weights * __builtin_shuffle(*(const Group *)from, *(const Group *)(from + GROUP), *places);
#endif
}

/* Many times quicker, where the taps of a group lie close together. @in and @out have SPARE floats to spare.
 */
static inline void resample_in_groups(const Axis *axis, int taps, const float *in, int first, int end,
                                      float *restrict out)
{
    for (int x = first; x < end; x += GROUP) {
        const GroupPlaces places = *(const GroupPlaces *)(axis->first + x) - axis->first[x];
        const Group *weights = (const Group *)(axis->grouped + (gsize)x * taps);
        Group sum = {0};
        for (int t = 0; t < taps; t++)
            add_taps(in + axis->first[x] + t, &places, &weights[t], &sum);
        *(Group *)(out + x) = sum;
    }
}

/* One thread's memory. */
typedef struct {
    float *blend; /* A row of the source's width, with SPARE floats to spare. */
    float *line;  /* The same of the output's, and after those, room for one more of the source's. */
    const float **taps;
} Rows;

/* Two taps at a time, which halves the passes over @blend. */
static inline void blend_bytes(const Resize *resize, const guint8 *first, const float *weights,
                               float *restrict blend)
{
    const int width = resize->part.width, taps = resize->down.taps;
    for (int t = 0; t < taps; t += 2) {
        const guint8 *upper = first + t * resize->plane.stride;
        const guint8 *lower = t + 1 < taps ? upper + resize->plane.stride : upper;
        const float above = weights[t], below = weights[t + 1];
#pragma omp simd
        for (int x = 0; x < width; x++)
            blend[x] = (t > 0 ? blend[x] : 0) + above * (float)upper[x] + below * (float)lower[x];
    }
}

static inline void blend_rows(const Resize *resize, int y, const Rows *rows)
{
    const RvPlane *plane = &resize->plane;
    const int width = resize->part.width;
    const int taps = resize->down.taps;
    const int top = resize->part.y + resize->down.first[y];
    const float *weights = resize->down.weights + (gsize)y * resize->down.stride;
    if (plane->type == RV_SAMPLE_BYTE) {
        blend_bytes(resize, plane->data + top * plane->stride + resize->part.x, weights, rows->blend);
    } else if (plane->type == RV_SAMPLE_FLOAT) {
        for (int t = 0; t < taps; t++)
            rows->taps[t] =
                (const float *)(const void *)(plane->data + (top + t) * plane->stride) + resize->part.x;
        rv_sum_rows(rows->taps, weights, taps, width, rows->blend);
    } else {
        float *blend = rows->blend, *codes = rows->line;
        for (int t = 0; t < taps; t++) {
            rv_plane_read(plane, resize->part.x, top + t, width, codes);
#pragma omp simd
            for (int x = 0; x < width; x++)
                blend[x] = (t > 0 ? blend[x] : 0) + weights[t] * codes[x];
        }
    }
}

/* Away from its ends, a halved row has the same weights everywhere, on the even and the odd samples in turn.
 */
static inline void halve(const Axis *axis, int count, const Rows *rows)
{
    const float *in = rows->blend;
    float *even = rows->line + count + SPARE, *odd = even + count;
    resample_in_groups(axis, axis->taps, in, 0, GROUP, rows->line);
    resample_in_groups(axis, axis->taps, in, (count - GROUP) / GROUP * GROUP, count, rows->line);
#pragma omp simd
    for (int x = 0; x < count; x++) {
        even[x] = in[2 * x];
        odd[x] = in[2 * x + 1];
    }
    for (int t = 0, from = axis->first[GROUP]; t < axis->taps; t++, from++)
        rows->taps[t] = (from % 2 ? odd : even) + from / 2;
    rv_sum_rows(rows->taps, axis->weights + GROUP * axis->stride, axis->taps, count - 2 * GROUP,
                rows->line + GROUP);
}

static inline void resample_row(const Resize *resize, const Rows *rows)
{
    const Axis *axis = &resize->across;
    const int width = resize->width;
    /* The usual counts of taps are unrolled. */
    if (axis->taps == 1 && width == resize->part.width)
        memcpy(rows->line, rows->blend, width * sizeof(float));
    else if (2 * width == resize->part.width && width > 2 * GROUP)
        halve(axis, width, rows);
    else if (axis->grouped && axis->taps == 2)
        resample_in_groups(axis, 2, rows->blend, 0, width, rows->line);
    else if (axis->grouped)
        resample_in_groups(axis, axis->taps, rows->blend, 0, width, rows->line);
    else if (axis->stride == 2 * LANES)
        resample(axis, 2 * LANES, rows->blend, width, rows->line);
    else
        resample(axis, axis->stride, rows->blend, width, rows->line);
}

RV_VECTORISED static void resize_plane_band(const void *job, int band)
{
    const Resize *resize = job;
    const RvPlane *out = &resize->out_plane;
    const int width = resize->width;
    g_autofree float *line = g_new(float, width + SPARE + resize->part.width);
    g_autofree float *blend = g_new0(float, resize->part.width + SPARE);
    g_autofree const float **taps = g_new(const float *, MAX(resize->across.taps, resize->down.taps));
    const Rows rows = {blend, line, taps};
    for (int y = band * BAND; y < MIN((band + 1) * BAND, resize->height); y++) {
        blend_rows(resize, y, &rows);
        resample_row(resize, &rows);
        if (out->type == RV_SAMPLE_FLOAT)
            memcpy(out->data + y * out->stride, line, width * sizeof *line);
        else
            rv_plane_write(out, 0, y, width, line, resize->largest);
    }
}

static RvPlane plane_of_channel(const RvImage *image, int channel)
{
    return (RvPlane){.data = (guint8 *)rv_image_plane(image, channel),
                     .stride = (gssize)sizeof(float) * image->width,
                     .width = image->width,
                     .height = image->height,
                     .type = RV_SAMPLE_FLOAT};
}

static void resize_plane(const RvPlane *plane, RvRegion region, const RvPlane *out, int bits, RvFilter filter)
{
    g_auto(Resize) resize = {.plane = *plane,
                             .part = rv_region_pixels(region, plane->width, plane->height),
                             .width = out->width,
                             .height = out->height,
                             .out_plane = *out,
                             .largest = (float)((1 << bits) - 1)};
    plan_resize(&resize, filter);
    run_resize(&resize, resize_plane_band);
}

RvImage *rv_image_resize(const RvImage *image, int width, int height, RvFilter filter)
{
    if (width == image->width && height == image->height)
        return rv_image_copy(image);
    RvImage *out = rv_image_new_unset(width, height, image->channels);
    g_auto(Resize) resize = {.part = {0, 0, image->width, image->height}, .width = width, .height = height};
    plan_resize(&resize, filter);
    for (int c = 0; c < image->channels; c++) {
        resize.plane = plane_of_channel(image, c);
        resize.out_plane = plane_of_channel(out, c);
        run_resize(&resize, resize_plane_band);
    }
    rv_image_clear_if_cancelled(out);
    return out;
}

RvImage *rv_image_shrink(const RvImage *image, double pixels)
{
    int width = image->width, height = image->height;
    rv_fit_area(&width, &height, pixels);
    return rv_image_resize(image, width, height, RV_FILTER_LINEAR);
}

RvImage *rv_image_resize_like(const RvImage *image, const RvImage *size)
{
    return rv_image_resize(image, size->width, size->height, RV_FILTER_LINEAR);
}

RvImage *rv_image_fit(const RvImage *image, const RvImage *size)
{
    const gboolean fits = image->width == size->width && image->height == size->height;
    return fits ? rv_image_ref(image) : rv_image_resize_like(image, size);
}

RvImage *rv_image_cut(const RvImage *image, RvRect rect)
{
    RvImage *part = rv_image_new_unset(rect.width, rect.height, image->channels);
    for (int c = 0; c < image->channels; c++)
        for (int y = 0; y < rect.height; y++)
            memcpy(rv_image_row(part, c, y), rv_image_row(image, c, rect.y + y) + rect.x,
                   rect.width * sizeof(float));
    return part;
}

RvImage *rv_image_crop(const RvImage *image, RvRegion region)
{
    return rv_image_cut(image, rv_region_pixels(region, image->width, image->height));
}

static inline void resample_pixels(const Axis *axis, int taps, const float *in, int count,
                                   float *restrict out)
{
    for (int x = 0; x < count; x++) {
        const Lanes *pixels = (const Lanes *)in + axis->first[x];
        Lanes sum = {0};
        for (int t = 0; t < taps; t++)
            sum += axis->weights[x * axis->stride + t] * pixels[t];
        ((Lanes *)out)[x] = sum;
    }
}

static inline void blend_pixel_rows(const Resize *resize, int y, float *restrict line, float *restrict blend)
{
    const RvSampleFormat *format = resize->picture->format;
    const int count = 4 * resize->part.width;
    memset(blend, 0, count * sizeof *blend);
    for (int t = 0; t < resize->down.taps; t++) {
        const float weight = resize->down.weights[y * resize->down.stride + t];
        const guint8 *restrict row =
            rv_picture_at(resize->picture, resize->part.x, resize->part.y + resize->down.first[y] + t);
        if (format->type == RV_SAMPLE_BYTE) {
            for (int i = 0; i < count; i++)
                blend[i] += weight / 255 * (float)row[i];
            continue;
        }
        rv_samples_unpack(format, row, resize->part.width, line);
        for (int i = 0; i < count; i++)
            blend[i] += weight * line[i];
    }
}

RV_VECTORISED static void resize_picture_band(const void *job, int band)
{
    const Resize *resize = job;
    const int taps = resize->across.taps;
    g_autofree float *blend = g_new(float, (gsize)4 * resize->part.width);
    g_autofree float *line = g_new(float, (gsize)4 * MAX(resize->part.width, resize->width));
    for (int y = band * BAND; y < MIN((band + 1) * BAND, resize->height); y++) {
        blend_pixel_rows(resize, y, line, blend);
        if (taps == 3)
            resample_pixels(&resize->across, 3, blend, resize->width, line);
        else if (taps == 4)
            resample_pixels(&resize->across, 4, blend, resize->width, line);
        else
            resample_pixels(&resize->across, taps, blend, resize->width, line);
        if (resize->out_picture)
            rv_samples_pack(resize->picture->format, line, resize->width,
                            rv_picture_at(resize->out_picture, 0, y));
        for (int c = 0; resize->out_image && c < resize->out_image->channels; c++) {
            float *out = rv_image_row(resize->out_image, c, y);
#pragma omp simd
            for (int x = 0; x < resize->width; x++)
                out[x] = rv_clamp(line[4 * x + c], 0, 1);
        }
    }
}

/* The first @channels planes, in the picture's own colours. */
static RvImage *planes_to_image(const RvPicture *picture, RvRegion region, int width, int height,
                                int channels, RvFilter filter)
{
    RvImage *image = rv_image_new_unset(width, height, channels);
    for (int c = 0; c < channels; c++) {
        const RvPlane out = plane_of_channel(image, c);
        resize_plane(&picture->planes[c], region, &out, 0, filter);
    }
    rv_image_clear_if_cancelled(image);
    rv_image_decode(image, picture->format);
    return image;
}

/* @image has the colours of @format. */
static RvPicture *show_in_srgb(const RvImage *image, const RvSampleFormat *format)
{
    g_autoptr(RvPicture) own =
        rv_picture_new_in(rv_sample_format_as_rgb(format), image->width, image->height, image->channels > 3);
    guint16 *samples = own->samples;
    for (gsize i = 0; i < rv_image_area(image); i++)
        for (int c = 0; c < 4; c++)
            samples[4 * i + c] = c < image->channels
                                     ? (guint16)rv_round(G_MAXUINT16 * rv_image_plane(image, c)[i])
                                     : G_MAXUINT16;
    return rv_picture_convert(own, &rv_srgb8);
}

RvImage *rv_picture_to_image(const RvPicture *picture, RvRegion region, int width, int height,
                             RvFilter filter)
{
    const int channels = picture->has_alpha ? 4 : 3;
    if (rv_picture_is_planar(picture)) {
        g_autoptr(RvImage) own = planes_to_image(picture, region, width, height, channels, filter);
        if (rv_sample_format_has_srgb_colours(picture->format))
            return g_steal_pointer(&own);
        g_autoptr(RvPicture) seen = show_in_srgb(own, picture->format);
        return rv_picture_to_image(seen, RV_WHOLE, width, height, filter);
    }
    g_auto(Resize) resize = {.picture = picture,
                             .part = rv_region_pixels(region, picture->width, picture->height),
                             .width = width,
                             .height = height,
                             .out_image = rv_image_new_unset(width, height, channels)};
    plan_resize(&resize, filter);
    run_resize(&resize, resize_picture_band);
    rv_image_clear_if_cancelled(resize.out_image);
    return resize.out_image;
}

RvImage *rv_picture_to_luma(const RvPicture *picture, RvRegion region, int width, int height)
{
    if (rv_picture_is_planar(picture))
        return planes_to_image(picture, region, width, height, 1, RV_FILTER_LINEAR);
    g_autoptr(RvImage) colour = rv_picture_to_image(picture, region, width, height, RV_FILTER_LINEAR);
    RvImage *luma = rv_image_new_unset(width, height, 1);
    for (gsize i = 0; i < rv_image_area(luma); i++)
        luma->data[i] = rv_luma(colour->data[i], rv_image_plane(colour, 1)[i], rv_image_plane(colour, 2)[i]);
    return luma;
}

RvPicture *rv_picture_resize(const RvPicture *picture, int width, int height)
{
    if (width == picture->width && height == picture->height)
        return rv_picture_ref(picture);
    RvPicture *out = rv_picture_new_in(picture->format, width, height, picture->has_alpha);
    if (rv_picture_is_planar(picture)) {
        for (int i = 0; i < RV_MOST_PLANES && picture->planes[i].data; i++)
            resize_plane(&picture->planes[i], RV_WHOLE, &out->planes[i], out->format->bits, RV_FILTER_CUBIC);
    } else {
        g_auto(Resize) resize = {.picture = picture,
                                 .part = {0, 0, picture->width, picture->height},
                                 .width = width,
                                 .height = height,
                                 .out_picture = out};
        plan_resize(&resize, RV_FILTER_LINEAR);
        run_resize(&resize, resize_picture_band);
    }
    rv_picture_clear_if_cancelled(out);
    return out;
}
