#include "rv-spread.h"

#include "rv-filters.h"
#include "rv-parallel.h"
#include "rv-resample.h"

enum { PASSES = 3, BAND = 8, STRIP = 64 };

typedef struct {
    const RvImage *guide;
    float stretch, falloff;
    RvImage *links; /* How strongly each pixel holds to the one on its left, and to the one above. */
    RvImage *out;
} Spreading;

RV_VECTORISED static void link_row(const void *job, int y)
{
    const Spreading *s = job;
    const int width = s->guide->width;
    float *restrict left = rv_image_row(s->links, 0, y), *restrict up = rv_image_row(s->links, 1, y);
    for (int c = 0; c < s->guide->channels; c++) {
        const float *row = rv_image_row(s->guide, c, y), *above = rv_image_row(s->guide, c, MAX(y - 1, 0));
        for (int x = 1; x < width; x++)
            left[x] += fabsf(row[x] - row[x - 1]);
        for (int x = 0; x < width; x++)
            up[x] += fabsf(row[x] - above[x]);
    }
    for (int x = 0; x < width; x++) {
        left[x] = rv_decay(s->falloff * (1 + s->stretch * left[x]));
        up[x] = rv_decay(s->falloff * (1 + s->stretch * up[x]));
    }
}

/* Several rows at once, because each step along one row waits for the last. */
static void sweep_band(const void *job, int band)
{
    const Spreading *s = job;
    const int width = s->out->width, rows = MIN(BAND, s->out->height - band * BAND);
    const float *links = rv_image_row(s->links, 0, band * BAND);
    for (int c = 0; c < s->out->channels; c++) {
        float *values = rv_image_row(s->out, c, band * BAND);
        for (int x = 1; x < width; x++)
            for (int i = x; i < rows * width; i += width)
                values[i] = rv_mix(values[i], values[i - 1], links[i]);
        for (int x = width - 2; x >= 0; x--)
            for (int i = x; i < rows * width; i += width)
                values[i] = rv_mix(values[i], values[i + 1], links[i + 1]);
    }
}

RV_VECTORISED static void sweep_strip(const void *job, int strip)
{
    const Spreading *s = job;
    const int first = strip * STRIP, count = MIN(STRIP, s->out->width - first), height = s->out->height;
    for (int c = 0; c < s->out->channels; c++) {
        for (int turn = 1; turn < 2 * height - 1; turn++) {
            const int y = turn < height ? turn : 2 * height - 2 - turn;
            const int from = turn < height ? y - 1 : y + 1;
            float *restrict values = rv_image_row(s->out, c, y) + first;
            const float *before = rv_image_row(s->out, c, from) + first;
            const float *links = rv_image_row(s->links, 1, MAX(y, from)) + first;
            for (int x = 0; x < count; x++)
                values[x] = rv_mix(values[x], before[x], links[x]);
        }
    }
}

RvImage *rv_spread(const RvImage *image, const RvImage *guide, float sigma_space, float sigma_range)
{
    RvImage *out = rv_image_copy(image);
    if (sigma_space < 0.1f)
        return out;
    /* Each pass has half the deviation of the last, and their variances add up to the one asked for. */
    const float first_sigma = sigma_space * sqrtf(3 / (exp2f(2 * PASSES) - 1)) * exp2f(PASSES - 1);
    g_autoptr(RvImage) links = rv_image_new_like(guide, 2);
    const Spreading spreading = {.guide = guide,
                                 .stretch = sigma_space / sigma_range / (float)guide->channels,
                                 .falloff = (float)G_SQRT2 / first_sigma,
                                 .links = links,
                                 .out = out};
    rv_parallel_rows(guide->height, link_row, &spreading);
    for (int pass = 0; pass < PASSES; pass++) {
        rv_parallel_rows((out->height + BAND - 1) / BAND, sweep_band, &spreading);
        rv_parallel_rows((out->width + STRIP - 1) / STRIP, sweep_strip, &spreading);
        for (gsize i = 0; i < 2 * rv_image_area(links); i++)
            links->data[i] = links->data[i] > 1e-4f ? rv_square(links->data[i]) : 0;
    }
    return out;
}

RvImage *rv_rolling_guidance(const RvImage *image, float sigma_space, float sigma_range, int iterations)
{
    RvImage *guide = iterations > 0 ? rv_gaussian(image, sigma_space) : rv_image_copy(image);
    for (int i = 1; i < iterations; i++)
        rv_image_replace(&guide, rv_spread(image, guide, sigma_space, sigma_range));
    return guide;
}

RvImage *rv_resize_known(const RvImage *map, int width, int height)
{
    /* Low enough to keep the sparse points of a laser scan. */
    const float least_share = 0.02f;
    g_autoptr(RvImage) parts = rv_image_new_like(map, 2);
    for (gsize i = 0; i < rv_image_area(map); i++) {
        parts->data[i] = isnan(map->data[i]) ? 0 : map->data[i];
        rv_image_plane(parts, 1)[i] = !isnan(map->data[i]);
    }
    g_autoptr(RvImage) resized = rv_image_resize(parts, width, height, RV_FILTER_LINEAR);
    RvImage *out = rv_image_new_like(resized, 1);
    for (gsize i = 0; i < rv_image_area(out); i++)
        out->data[i] = rv_image_plane(resized, 1)[i] > least_share
                           ? resized->data[i] / rv_image_plane(resized, 1)[i]
                           : NAN;
    return out;
}

void rv_fill_by_weight(RvImage *sums, float enough)
{
    const gsize area = rv_image_area(sums);
    g_autoptr(RvImage) around = NULL;
    if (area > 1) {
        g_autoptr(RvImage) half =
            rv_image_resize(sums, (sums->width + 1) / 2, (sums->height + 1) / 2, RV_FILTER_LINEAR);
        rv_fill_by_weight(half, enough / 2);
        around = rv_image_resize_like(half, sums);
    }
    const float *weights = rv_image_plane(sums, sums->channels - 1);
    for (int c = 0; c < sums->channels - 1; c++) {
        float *values = rv_image_plane(sums, c);
        for (gsize i = 0; i < area; i++) {
            const float lacking = around ? rv_max(enough - weights[i], 0) : 1e-12f;
            values[i] = (values[i] + lacking * (around ? rv_image_plane(around, c)[i] : 0.5f)) /
                        (weights[i] + lacking);
        }
    }
}

void rv_fill_unknown(RvImage *map, float otherwise)
{
    gboolean whole = TRUE;
    for (gsize i = 0; i < rv_image_area(map); i++)
        whole &= !isnan(map->data[i]);
    if (whole)
        return;
    if (rv_image_area(map) == 1) {
        map->data[0] = otherwise;
        return;
    }
    g_autoptr(RvImage) half = rv_resize_known(map, (map->width + 1) / 2, (map->height + 1) / 2);
    rv_fill_unknown(half, otherwise);
    g_autoptr(RvImage) blend = rv_image_resize_like(half, map);
    for (gsize i = 0; i < rv_image_area(map); i++)
        map->data[i] = isnan(map->data[i]) ? blend->data[i] : map->data[i];
}
