#include "rv-steepen.h"

#include "rv-filters.h"
#include "rv-parallel.h"

enum { LANES = 32 };

typedef struct {
    const RvImage *padded, *blurred, *share;
    int radius;
    float amount;
    RvImage *out;
} Steepening;

/* The least of @count values of @lows, @stride apart, and the greatest of @highs, for each of LANES places.
 */
static inline void find_bounds(const float *lows, const float *highs, int stride, int count, float *low,
                               float *high)
{
    float least[LANES], greatest[LANES];
    memcpy(least, lows, sizeof least);
    memcpy(greatest, highs, sizeof greatest);
    for (int step = 1; step < count; step++) {
#pragma omp simd
        for (int i = 0; i < LANES; i++) {
            least[i] = rv_min(least[i], lows[step * stride + i]);
            greatest[i] = rv_max(greatest[i], highs[step * stride + i]);
        }
    }
    memcpy(low, least, sizeof least);
    memcpy(high, greatest, sizeof greatest);
}

RV_VECTORISED static void steepen_row(const void *job, int y)
{
    const Steepening *s = job;
    const int width = s->out->width, wide = s->padded->width, side = 2 * s->radius + 1;
    const float *top = rv_image_row(s->padded, 0, y), *own = top + s->radius * wide + s->radius;
    const float *blurred = rv_image_row(s->blurred, 0, y), *share = rv_image_row(s->share, 0, y);
    float *out = rv_image_row(s->out, 0, y);
    g_autofree float *lows = g_new0(float, 2 * (gsize)wide);
    float *highs = lows + wide;
    for (int x = 0, bounded = 0; x < width; x += LANES) {
        const int count = MIN(LANES, width - x);
        if (!rv_any(share + x, count)) {
            memcpy(out + x, own + x, count * sizeof *out);
            continue;
        }
        for (bounded = MAX(bounded, x); bounded < x + LANES + 2 * s->radius; bounded += LANES)
            find_bounds(top + bounded, top + bounded, wide, side, lows + bounded, highs + bounded);
        float low[LANES], high[LANES];
        find_bounds(lows + x, highs + x, 1, side, low, high);
#pragma omp simd
        for (int i = 0; i < count; i++) {
            const float was = own[x + i];
            const float steep = rv_clamp(was + s->amount * (was - blurred[x + i]), low[i], high[i]);
            out[x + i] = rv_mix(was, steep, share[x + i]);
        }
    }
}

RvImage *rv_steepen(const RvImage *map, int radius, float amount, const RvImage *share)
{
    g_autoptr(RvImage) padded = rv_pad(map, radius, 2 * LANES);
    g_autoptr(RvImage) blurred = rv_gaussian(map, 0.8f * (float)radius);
    const Steepening steepening = {.padded = padded,
                                   .blurred = blurred,
                                   .share = share,
                                   .radius = radius,
                                   .amount = amount,
                                   .out = rv_image_new_unset(map->width, map->height, 1)};
    rv_parallel_rows(map->height, steepen_row, &steepening);
    rv_image_clear_if_cancelled(steepening.out);
    return steepening.out;
}
