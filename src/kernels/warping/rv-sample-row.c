#include "rv-sample-row.h"

#include "rv-srgb.h"

#include <pthread.h>

enum { PHASES = 128, TAPS = 2 * RV_ROW_MARGIN };

typedef float TwoPixels __attribute__((vector_size(32), aligned(4)));

static RvRgba weights[PHASES][TAPS];

static float sinc(float x)
{
    return x == roundf(x) ? (float)(x == 0) : sinf(RV_PI * x) / (RV_PI * x);
}

/* The window is a little wider than Lanczos's, which leaves more of the finest grain. */
static void fill_weights(void)
{
    for (int phase = 0; phase < PHASES; phase++) {
        float taps[TAPS], sum = 0;
        for (int tap = 0; tap < TAPS; tap++) {
            const float distance = (float)(tap - RV_ROW_MARGIN + 1) - (float)phase / PHASES;
            sum += taps[tap] = sinc(distance) * sinc(distance / 4.6f);
        }
        for (int tap = 0; tap < TAPS; tap++)
            weights[phase][tap] = (RvRgba){0} + taps[tap] / sum;
    }
}

void rv_row_extend(RvRgba *pixels, int width)
{
    for (int i = 1; i <= RV_ROW_MARGIN; i++) {
        pixels[-i] = pixels[0];
        pixels[width - 1 + i] = pixels[width - 1];
    }
}

static inline RvRgba bound_ringing(RvRgba value, RvRgba before, RvRgba after)
{
    for (int c = 0; c < 4; c++) {
        const float low = rv_min(before[c], after[c]), leeway = 0.2f * fabsf(low);
        value[c] = rv_clamp(value[c], low - leeway, rv_max(before[c], after[c]) + leeway);
    }
    return value;
}

RV_VECTORISED void rv_sample_row(const RvRgba *pixels, int width, const float *places, int count,
                                 gboolean is_linear, RvRgba *out)
{
    /* ThreadSanitizer cannot see GLib's own once. */
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_weights);
    const float last = (float)MIN(width - 1, G_MAXINT / PHASES - 1);
    for (int x = 0; x < count; x++) {
        const guint step = (guint)(int)(rv_clamp(places[x], 0, last) * PHASES + 0.5f);
        const RvRgba *nearest = pixels + step / PHASES;
        const TwoPixels *taps = (const TwoPixels *)(nearest - RV_ROW_MARGIN + 1),
                        *shares = (const TwoPixels *)weights[step % PHASES];
        const TwoPixels sum =
            (taps[0] * shares[0] + taps[1] * shares[1]) + (taps[2] * shares[2] + taps[3] * shares[3]);
        out[x] =
            __builtin_shufflevector(sum, sum, 0, 1, 2, 3) + __builtin_shufflevector(sum, sum, 4, 5, 6, 7);
        if (is_linear)
            out[x] = bound_ringing(out[x], nearest[0], nearest[1]);
    }
}

/* Lanczos's filter of two lobes. In light its dark rings would show, so nothing falls below the middle four.
 */
RV_VECTORISED void rv_halve_pixels(const RvRgba *pixels, gssize stride, int step, int count, RvRgba *out)
{
    for (int x = 0; x < count; x++) {
        const RvRgba *p = pixels + (gssize)step * x, a = p[2 * stride], b = p[3 * stride], c = p[4 * stride],
                     d = p[5 * stride];
        const RvRgba sum = 0.4343f * (b + c) + 0.1165f * (a + d) - 0.0419f * (p[stride] + p[6 * stride]) -
                           0.0089f * (p[0] + p[7 * stride]);
        float *values = (float *)(out + x);
#pragma omp simd
        for (int i = 0; i < 4; i++)
            values[i] = rv_max(sum[i], rv_min(rv_min(a[i], b[i]), rv_min(c[i], d[i])));
    }
}

RV_VECTORISED void rv_row_to_light(RvRgba *pixels, int count)
{
    float *values = (float *)pixels;
#pragma omp simd
    for (int i = 0; i < 4 * count; i++)
        values[i] = rv_mix(rv_rough_light(values[i]), values[i], (float)((i & 3) == 3));
}

RV_VECTORISED void rv_row_from_light(RvRgba *pixels, int count)
{
    float *values = (float *)pixels;
#pragma omp simd
    for (int i = 0; i < 4 * count; i++)
        values[i] = rv_mix(rv_rough_encoded(values[i]), values[i], (float)((i & 3) == 3));
}
