#include "rv-steepen.h"

#include "rv-filters.h"
#include "rv-parallel.h"

typedef struct {
    const RvImage *padded, *blurred;
    int radius;
    float amount;
    RvImage *out;
} Steepening;

RV_VECTORISED static void steepen_row(const void *job, int y)
{
    const Steepening *s = job;
    const int width = s->out->width, wide = s->padded->width;
    const float *own = rv_image_row(s->padded, 0, y + s->radius), *blurred = rv_image_row(s->blurred, 0, y);
    g_autofree float *floats = g_new0(float, 4 * (gsize)wide);
    float *restrict column_low = floats, *restrict column_high = floats + wide,
                    *restrict low = floats + 2 * wide, *restrict high = floats + 3 * wide;
    for (int x = 0; x < wide; x++) {
        column_low[x] = low[x] = INFINITY;
        column_high[x] = high[x] = -INFINITY;
    }
    for (int step = 0; step <= 2 * s->radius; step++) {
        const float *row = rv_image_row(s->padded, 0, y + step);
        for (int x = 0; x < wide; x++) {
            column_low[x] = rv_min(column_low[x], row[x]);
            column_high[x] = rv_max(column_high[x], row[x]);
        }
    }
    for (int step = 0; step <= 2 * s->radius; step++) {
        for (int x = 0; x < width; x++) {
            low[x] = rv_min(low[x], column_low[x + step]);
            high[x] = rv_max(high[x], column_high[x + step]);
        }
    }
    float *out = rv_image_row(s->out, 0, y);
    for (int x = 0; x < width; x++)
        out[x] =
            rv_clamp(own[x + s->radius] + s->amount * (own[x + s->radius] - blurred[x]), low[x], high[x]);
}

RvImage *rv_steepen(const RvImage *map, int radius, float amount)
{
    g_autoptr(RvImage) padded = rv_pad(map, radius, 0);
    g_autoptr(RvImage) blurred = rv_gaussian(map, 0.8f * (float)radius);
    const Steepening steepening = {.padded = padded,
                                   .blurred = blurred,
                                   .radius = radius,
                                   .amount = amount,
                                   .out = rv_image_new_like(map, 1)};
    rv_parallel_rows(map->height, steepen_row, &steepening);
    return steepening.out;
}
