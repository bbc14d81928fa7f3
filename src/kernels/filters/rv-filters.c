#include "rv-filters.h"

#include "rv-parallel.h"
#include "rv-row-sums.h"
#include "rv-srgb.h"

enum { BAND = 8 };

typedef struct {
    const RvImage *in;
    RvImage *out;
    int radius, channel;
    const float *taps;
} Filter;

RV_VECTORISED static void gaussian_band(const void *job, int band)
{
    const Filter *filter = job;
    const RvImage *in = filter->in;
    const int width = in->width, radius = filter->radius, taps = 2 * radius + 1;
    g_autofree float *padded = g_new(float, width + 2 * radius);
    g_autofree const float **down = g_new(const float *, taps);
    g_autofree const float **across = g_new(const float *, taps);
    float *blend = padded + radius;
    for (int t = 0; t < taps; t++)
        across[t] = padded + t;
    for (int c = 0; c < in->channels; c++) {
        for (int y = band * BAND; y < MIN((band + 1) * BAND, in->height); y++) {
            for (int t = 0; t < taps; t++)
                down[t] = rv_image_row(in, c, rv_clamp_index(y + t - radius, in->height));
            rv_sum_rows(down, filter->taps, taps, width, blend);
            for (int t = 1; t <= radius; t++) {
                blend[-t] = blend[0];
                blend[width - 1 + t] = blend[width - 1];
            }
            rv_sum_rows(across, filter->taps, taps, width, rv_image_row(filter->out, c, y));
        }
    }
}

RvImage *rv_gaussian(const RvImage *image, float sigma)
{
    if (sigma < 0.2f)
        return rv_image_copy(image);
    const int radius = (int)ceilf(3 * sigma), count = 2 * radius + 1;
    g_autofree float *taps = g_new(float, count);
    float sum = 0;
    for (int t = 0; t < count; t++)
        sum += taps[t] = expf(-0.5f * rv_square((float)(t - radius) / sigma));
    for (int t = 0; t < count; t++)
        taps[t] /= sum;
    RvImage *out = rv_image_new_unset(image->width, image->height, image->channels);
    const Filter filter = {.in = image, .out = out, .radius = radius, .taps = taps};
    rv_parallel_rows((image->height + BAND - 1) / BAND, gaussian_band, &filter);
    rv_image_clear_if_cancelled(out);
    return out;
}

static inline void sobel(const float *const rows[3], int left, int x, int right, float *across, float *down)
{
    across[x] = (rows[0][right] - rows[0][left] + 2 * (rows[1][right] - rows[1][left]) + rows[2][right] -
                 rows[2][left]) /
                8;
    down[x] =
        (rows[2][left] - rows[0][left] + 2 * (rows[2][x] - rows[0][x]) + rows[2][right] - rows[0][right]) / 8;
}

RV_VECTORISED static void gradient_row(const void *job, int y)
{
    const Filter *filter = job;
    const RvImage *in = filter->in;
    const int last = in->width - 1;
    const float *const rows[] = {rv_image_row(in, filter->channel, MAX(y - 1, 0)),
                                 rv_image_row(in, filter->channel, y),
                                 rv_image_row(in, filter->channel, MIN(y + 1, in->height - 1))};
    float *across = rv_image_row(filter->out, 0, y), *down = rv_image_row(filter->out, 1, y);
#pragma omp simd
    for (int x = 1; x < last; x++)
        sobel(rows, x - 1, x, x + 1, across, down);
    sobel(rows, 0, 0, MIN(1, last), across, down);
    sobel(rows, MAX(last - 1, 0), last, last, across, down);
}

RvImage *rv_gradient(const RvImage *image, int channel)
{
    const Filter filter = {
        .in = image, .out = rv_image_new_unset(image->width, image->height, 2), .channel = channel};
    rv_parallel_rows(image->height, gradient_row, &filter);
    rv_image_clear_if_cancelled(filter.out);
    return filter.out;
}

RV_VECTORISED RvImage *rv_magnitude(const RvImage *vectors)
{
    RvImage *length = rv_image_new_unset(vectors->width, vectors->height, 1);
    const float *x = vectors->data, *y = rv_image_plane(vectors, 1);
    for (gsize i = 0; i < rv_image_area(length); i++)
        length->data[i] = sqrtf(x[i] * x[i] + y[i] * y[i]);
    return length;
}

RV_VECTORISED RvImage *rv_luminance(const RvImage *colour)
{
    RvImage *luminance = rv_image_new_like(colour, 1);
    const float *red = colour->data, *green = rv_image_plane(colour, 1), *blue = rv_image_plane(colour, 2);
    for (gsize i = 0; i < rv_image_area(luminance); i++)
        luminance->data[i] = rv_luma(red[i], green[i], blue[i]);
    return luminance;
}

RvImage *rv_pad(const RvImage *image, int margin, int extra)
{
    RvImage *padded =
        rv_image_new_unset(image->width + 2 * margin + extra, image->height + 2 * margin, image->channels);
    for (int c = 0; c < image->channels; c++) {
        for (int y = 0; y < padded->height; y++) {
            const float *in = rv_image_row(image, c, rv_clamp_index(y - margin, image->height));
            float *out = rv_image_row(padded, c, y);
            for (int x = 0; x < margin; x++)
                out[x] = in[0];
            memcpy(out + margin, in, image->width * sizeof *in);
            for (int x = margin + image->width; x < padded->width; x++)
                out[x] = in[image->width - 1];
        }
    }
    return padded;
}
