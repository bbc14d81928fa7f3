#include "rv-resample.h"

#include "rv-parallel.h"

/* For each output position along one axis, the source positions that make it. */
typedef struct {
    int taps;
    int *first;
    float *weights;
} Axis;

typedef struct {
    Axis across, down;
    const RvImage *image;
    const RvPicture *picture;
    RvRect part;
    int width;
    RvImage *out_image;
    RvPicture *out_picture;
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
    const double reach = stretch * (filter == RV_FILTER_CUBIC ? 2 : 1);
    const int taps = MIN((int)ceil(2 * reach), from);
    const Axis axis = {taps, g_new(int, to), g_new(float, (gsize)to *taps)};
    for (int i = 0; i < to; i++) {
        const double centre = (i + 0.5) * step - 0.5;
        float *weights = axis.weights + (gsize)i * taps, sum = 0;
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

static void run_resize(Resize *resize, int height, RvFilter filter, RvRowFunc row)
{
    resize->across = plan_axis(resize->part.width, resize->width, filter);
    resize->down = plan_axis(resize->part.height, height, filter);
    rv_parallel_rows(height, row, resize);
    g_free(resize->across.first);
    g_free(resize->across.weights);
    g_free(resize->down.first);
    g_free(resize->down.weights);
}

static inline void resample(const Axis *axis, int taps, const float *in, int count, float *restrict out)
{
    for (int x = 0; x < count; x++) {
        float sum = 0;
        for (int t = 0; t < taps; t++)
            sum += axis->weights[x * taps + t] * in[axis->first[x] + t];
        out[x] = sum;
    }
}

RV_VECTORISED static void resize_image_row(const void *job, int y)
{
    const Resize *resize = job;
    const int width = resize->part.width, taps = resize->across.taps;
    g_autofree float *blend = g_new(float, width);
    for (int c = 0; c < resize->image->channels; c++) {

        for (int t = 0; t < resize->down.taps; t++) {
            const float weight = resize->down.weights[y * resize->down.taps + t];
            const float *row =
                rv_image_row(resize->image, c, resize->part.y + resize->down.first[y] + t) + resize->part.x;
#pragma omp simd
            for (int x = 0; x < width; x++)
                blend[x] = (t > 0 ? blend[x] : 0) + weight * row[x];
        }
        float *out = rv_image_row(resize->out_image, c, y);
        /* Every enlargement has two taps and every halving four, and a known count is unrolled. */
        if (taps == 2)
            resample(&resize->across, 2, blend, resize->width, out);
        else if (taps == 4)
            resample(&resize->across, 4, blend, resize->width, out);
        else
            resample(&resize->across, taps, blend, resize->width, out);
    }
}

RvImage *rv_image_resize(const RvImage *image, int width, int height, RvFilter filter)
{
    if (width == image->width && height == image->height)
        return rv_image_copy(image);
    Resize resize = {.image = image,
                     .part = {0, 0, image->width, image->height},
                     .width = width,
                     .out_image = rv_image_new_unset(width, height, image->channels)};
    run_resize(&resize, height, filter, resize_image_row);
    rv_image_clear_if_cancelled(resize.out_image);
    return resize.out_image;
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
    typedef float Pixel __attribute__((vector_size(16), aligned(4)));
    for (int x = 0; x < count; x++) {
        const Pixel *pixels = (const Pixel *)in + axis->first[x];
        Pixel sum = {0};
        for (int t = 0; t < taps; t++)
            sum += axis->weights[x * taps + t] * pixels[t];
        ((Pixel *)out)[x] = sum;
    }
}

RV_VECTORISED static void resize_picture_row(const void *job, int y)
{
    const Resize *resize = job;
    const int count = 4 * resize->part.width, taps = resize->across.taps;
    const RvSampleFormat *format = resize->picture->format;
    g_autofree float *blend = g_new0(float, count);
    g_autofree float *line = g_new(float, MAX(count, 4 * resize->width));
    for (int t = 0; t < resize->down.taps && format->type != RV_SAMPLE_BYTE; t++) {
        rv_samples_unpack(
            format,
            rv_picture_at(resize->picture, resize->part.x, resize->part.y + resize->down.first[y] + t),
            resize->part.width, line);
        for (int i = 0; i < count; i++)
            blend[i] += resize->down.weights[y * resize->down.taps + t] * line[i];
    }
    for (int t = 0; t < resize->down.taps && format->type == RV_SAMPLE_BYTE; t++) {
        const float weight = resize->down.weights[y * resize->down.taps + t] / 255;
        const guint8 *restrict row =
            rv_picture_rgba8(resize->picture, resize->part.y + resize->down.first[y] + t) +
            4 * resize->part.x;
        for (int i = 0; i < count; i++)
            blend[i] += weight * (float)row[i];
    }
    if (taps == 3)
        resample_pixels(&resize->across, 3, blend, resize->width, line);
    else if (taps == 4)
        resample_pixels(&resize->across, 4, blend, resize->width, line);
    else
        resample_pixels(&resize->across, taps, blend, resize->width, line);
    if (resize->out_picture)
        rv_samples_pack(format, line, resize->width, rv_picture_at(resize->out_picture, 0, y));
    for (int c = 0; resize->out_image && c < resize->out_image->channels; c++) {
        float *out = rv_image_row(resize->out_image, c, y);
#pragma omp simd
        for (int x = 0; x < resize->width; x++)
            out[x] = rv_clamp(line[4 * x + c], 0, 1);
    }
}

RvImage *rv_picture_to_image(const RvPicture *picture, RvRegion region, int width, int height,
                             RvFilter filter)
{
    Resize resize = {.picture = picture,
                     .part = rv_region_pixels(region, picture->width, picture->height),
                     .width = width,
                     .out_image = rv_image_new_unset(width, height, picture->has_alpha ? 4 : 3)};
    run_resize(&resize, height, filter, resize_picture_row);
    rv_image_clear_if_cancelled(resize.out_image);
    return resize.out_image;
}

RvPicture *rv_picture_resize(const RvPicture *picture, int width, int height)
{
    if (width == picture->width && height == picture->height)
        return rv_picture_ref(picture);
    Resize resize = {.picture = picture,
                     .part = {0, 0, picture->width, picture->height},
                     .width = width,
                     .out_picture = rv_picture_new_in(picture->format, width, height, picture->has_alpha)};
    run_resize(&resize, height, RV_FILTER_LINEAR, resize_picture_row);
    rv_picture_clear_if_cancelled(resize.out_picture);
    return resize.out_picture;
}
