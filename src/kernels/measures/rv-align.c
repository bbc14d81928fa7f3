#include "rv-align.h"

#include "rv-filters.h"
#include "rv-resample.h"
#include "rv-statistics.h"

enum { ROUNDS = 4, SAMPLES = 6000, DRIFT_CELLS = 1500, CELL_SAMPLES = 4 };

RvAlignment rv_align(const RvImage *map, const RvImage *reference, const RvImage *weights)
{
    const gsize area = rv_image_area(map), stride = area / SAMPLES | 1;
    RvAlignment fit = {0};
    double tolerance = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double total = 1e-30, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
        for (gsize i = 0; i < area; i += stride) {
            const double a = map->data[i], b = reference->data[i], miss = fit.gain * a + fit.offset - b;
            const double weight = (weights ? weights->data[i] : 1) / (1 + miss * miss / tolerance);
            total += weight;
            x += weight * a;
            y += weight * b;
            xx += weight * a * a;
            xy += weight * a * b;
            yy += weight * b * b;
        }
        const double spread_x = fmax(xx - x * x / total, 1e-8 * total);
        const double spread_y = fmax(yy - y * y / total, 1e-8 * total);
        fit.gain = (float)sqrt(spread_y / spread_x);
        fit.offset = (float)((y - fit.gain * x) / total);
        fit.correlation = (float)((xy - x * y / total) / sqrt(spread_x * spread_y));
        /* Cauchy's weight, at twice the deviation of what the fit leaves. */
        tolerance = 4 * 2 * fmax(1 - fit.correlation, 1e-6) * spread_y / total;
    }
    return fit;
}

/* For each cell of a coarse grid, the mean weight and the mean weighted difference. */
static RvImage *pool_differences(const RvImage *from, const RvImage *to, const RvImage *weights)
{
    /* Much more than this is one thing in place of another, not a drift. */
    const float tolerance = 0.25f;
    int width = from->width, height = from->height;
    rv_fit_area(&width, &height, DRIFT_CELLS);
    RvImage *cells = rv_image_new(width, height, 2);
    const int across = CELL_SAMPLES * width, down = CELL_SAMPLES * height;
    for (int j = 0; j < down; j++) {
        const gsize row = (gsize)(((float)j + 0.5f) * (float)from->height / (float)down) * from->width;
        float *total = rv_image_row(cells, 0, j / CELL_SAMPLES);
        float *sum = rv_image_row(cells, 1, j / CELL_SAMPLES);
        for (int i = 0; i < across; i++) {
            const gsize at = row + (gsize)(((float)i + 0.5f) * (float)from->width / (float)across);
            const float difference = to->data[at] - from->data[at];
            const float weight =
                weights->data[at] / (1 + rv_square(difference / tolerance)) / (CELL_SAMPLES * CELL_SAMPLES);
            total[i / CELL_SAMPLES] += weight;
            sum[i / CELL_SAMPLES] += weight * difference;
        }
    }
    return cells;
}

RvImage *rv_drift(const RvImage *from, const RvImage *to, const RvImage *weights)
{
    const float wide_weight = 0.05f, zero_weight = 5e-4f;
    g_autoptr(RvImage) cells = pool_differences(from, to, weights);
    g_autoptr(RvImage) near = rv_gaussian(cells, 1);
    g_autoptr(RvImage) wide = rv_gaussian(cells, 5);
    g_autoptr(RvImage) drift = rv_image_new_like(cells, 1);
    for (gsize i = 0; i < rv_image_area(drift); i++)
        drift->data[i] = (rv_image_plane(near, 1)[i] + wide_weight * rv_image_plane(wide, 1)[i]) /
                         (near->data[i] + wide_weight * wide->data[i] + zero_weight);
    return rv_image_resize_like(drift, from);
}

RvAlignment rv_align_to_unit(const RvImage *map, const RvImage *opacity)
{
    const float outliers = 0.001f;
    const gsize area = rv_image_area(map);
    g_autoptr(RvImage) seen = rv_image_copy_channel(map, 0);
    for (gsize i = 0; opacity && i < area; i++)
        seen->data[i] = opacity->data[i] > 0.5f ? seen->data[i] : NAN;
    const float low = rv_quantile(seen->data, area, outliers);
    const float high = rv_quantile(seen->data, area, 1 - outliers);
    /* A flat map lies at the screen, and its rounding errors are not stretched. */
    const float range = rv_max(high - low, 1e-3f * fabsf(high) + 1e-20f);
    return (RvAlignment){1 / range, 0.5f - (low + high) / 2 / range, 1};
}

void rv_alignment_apply(RvAlignment alignment, RvImage *map)
{
    for (gsize i = 0; i < rv_image_area(map) * map->channels; i++)
        map->data[i] = rv_clamp(map->data[i] * alignment.gain + alignment.offset, 0, 1);
}
