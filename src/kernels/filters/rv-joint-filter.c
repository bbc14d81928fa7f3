#include "rv-joint-filter.h"

#include "rv-filters.h"
#include "rv-parallel.h"

enum { LANES = 32, HALVINGS = 10 };

typedef struct {
    const RvImage *map, *colour, *confidence; /* Padded. */
    const RvJointFilter *filter;
    int taps;
    const int *offsets;
    const float *distances; /* Each tap's part of the exponent. */
    gboolean median;
    RvImage *out;
} Filtering;

static inline void weigh(const Filtering *f, gsize centre, float *restrict weights, float *restrict total)
{
    const float falloff = 0.5f / rv_square(f->filter->sigma_colour);
    const float *red = f->colour->data + centre;
    const float *green = rv_image_plane(f->colour, 1) + centre;
    const float *blue = rv_image_plane(f->colour, 2) + centre;
    for (int t = 0; t < f->taps; t++, weights += LANES) {
        const int at = f->offsets[t];
        const float *confidence = f->confidence->data + centre + at, distance = f->distances[t];
#pragma omp simd
        for (int i = 0; i < LANES; i++) {
            const float unlike = rv_square(red[at + i] - red[i]) + rv_square(green[at + i] - green[i]) +
                                 rv_square(blue[at + i] - blue[i]);
            const float weight = confidence[i] * rv_decay(distance + falloff * unlike);
            weights[i] = weight;
            total[i] += weight;
        }
    }
}

/* Halving the range needs no sorting, so neighbouring pixels share each instruction. */
static inline void find_median(const Filtering *f, const float *map, const float *weights, const float *total,
                               float *restrict high)
{
    float low[LANES], middle[LANES];
    memcpy(low, map, sizeof low);
    memcpy(high, map, sizeof low);
    for (int t = 0; t < f->taps; t++) {
#pragma omp simd
        for (int i = 0; i < LANES; i++) {
            low[i] = rv_min(low[i], map[f->offsets[t] + i]);
            high[i] = rv_max(high[i], map[f->offsets[t] + i]);
        }
    }
    for (int halving = 0; halving < HALVINGS; halving++) {
        float below[LANES] = {0};
        for (int i = 0; i < LANES; i++)
            middle[i] = 0.5f * (low[i] + high[i]);
        for (int t = 0; t < f->taps; t++) {
            const float *values = map + f->offsets[t], *weight = weights + t * LANES;
#pragma omp simd
            for (int i = 0; i < LANES; i++) {
                const float share = weight[i];
                below[i] += values[i] <= middle[i] ? share : 0;
            }
        }
#pragma omp simd
        for (int i = 0; i < LANES; i++) {
            const gboolean enough = 2 * below[i] >= total[i];
            high[i] = enough ? middle[i] : high[i];
            low[i] = enough ? low[i] : middle[i];
        }
    }
}

RV_VECTORISED static void filter_row(const void *job, int y)
{
    const Filtering *f = job;
    g_autofree float *weights = g_new(float, (gsize)f->taps *LANES);
    for (int x = 0; x < f->out->width; x += LANES) {
        const gsize centre = (gsize)(y + f->filter->radius) * f->map->width + x + f->filter->radius;
        const float *map = f->map->data + centre;
        const int count = MIN(LANES, f->out->width - x);
        float *out = rv_image_row(f->out, 0, y) + x;
        if (f->filter->wanted && !rv_any(rv_image_row(f->filter->wanted, 0, y) + x, count)) {
            memcpy(out, map, count * sizeof *out);
            continue;
        }
        float total[LANES] = {0}, result[LANES] = {0};
        weigh(f, centre, weights, total);
        if (f->median)
            find_median(f, map, weights, total, result);
        else
            for (int t = 0; t < f->taps; t++)
                for (int i = 0; i < LANES; i++)
                    result[i] += weights[t * LANES + i] / total[i] * map[f->offsets[t] + i];
        memcpy(out, result, count * sizeof *out);
    }
}

static RvImage *apply(const RvImage *map, const RvImage *colour, const RvJointFilter *filter, gboolean median)
{
    const int radius = filter->radius, reach = radius / filter->stride, side = 2 * reach + 1;
    g_autoptr(RvImage) equal = filter->confidence ? NULL : rv_image_new_filled(map->width, map->height, 1);
    g_autoptr(RvImage) padded_map = rv_pad(map, radius, LANES);
    g_autoptr(RvImage) padded_colour = rv_pad(colour, radius, LANES);
    g_autoptr(RvImage) padded_weight = rv_pad(equal ? equal : filter->confidence, radius, LANES);
    g_autofree int *offsets = g_new(int, side *side);
    g_autofree float *distances = g_new(float, side *side);
    int taps = 0;
    for (int i = 0; i < side * side; i++) {
        const int dx = (i % side - reach) * filter->stride, dy = (i / side - reach) * filter->stride;
        if (dx * dx + dy * dy <= radius * radius) {
            offsets[taps] = dy * padded_map->width + dx;
            distances[taps++] = 2 * (float)(dx * dx + dy * dy) / (float)MAX(radius * radius, 1);
        }
    }
    const Filtering filtering = {.map = padded_map,
                                 .colour = padded_colour,
                                 .confidence = padded_weight,
                                 .filter = filter,
                                 .taps = taps,
                                 .offsets = offsets,
                                 .distances = distances,
                                 .median = median,
                                 .out = rv_image_new_like(map, 1)};
    rv_parallel_rows(map->height, filter_row, &filtering);
    return filtering.out;
}

RvImage *rv_weighted_median(const RvImage *map, const RvImage *colour, const RvJointFilter *filter)
{
    return apply(map, colour, filter, TRUE);
}

RvImage *rv_weighted_mean(const RvImage *map, const RvImage *colour, const RvJointFilter *filter)
{
    return apply(map, colour, filter, FALSE);
}
