#include "rv-sample-row.h"

#include <pthread.h>

enum { TAPS = 2 * RV_ROW_MARGIN, CHUNK = 256 };

static _Alignas(64) RvSampler the_sampler;

static float sinc(float x)
{
    return x == roundf(x) ? (float)(x == 0) : sinf(RV_PI * x) / (RV_PI * x);
}

/* The window is a little wider than Lanczos's, which leaves more of the finest grain. */
static void fill_weights(void)
{
    for (int phase = 0; phase < RV_PHASES; phase++) {
        float taps[TAPS], sum = 0;
        for (int tap = 0; tap < TAPS; tap++) {
            const float distance = (float)(tap - RV_ROW_MARGIN + 1) - (float)phase / RV_PHASES;
            sum += taps[tap] = sinc(distance) * sinc(distance / 4.6f);
        }
        for (int tap = 0; tap < TAPS; tap++)
            the_sampler.weights[phase][tap] = (RvRgba){0} + taps[tap] / sum;
    }
}

void rv_row_extend(RvRgba *pixels, int width)
{
    for (int i = 1; i <= RV_ROW_MARGIN; i++) {
        pixels[-i] = pixels[0];
        pixels[width - 1 + i] = pixels[width - 1];
    }
}

const RvSampler *rv_sampler(void)
{
    /* ThreadSanitizer cannot see GLib's own once. */
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_weights);
    return &the_sampler;
}

RV_VECTORISED void rv_sample_row(const RvRgba *pixels, int width, const float *places, int count,
                                 gboolean is_linear, RvRgba *out)
{
    const RvSampler *sampler = rv_sampler();
    const float last = (float)MIN(width - 1, G_MAXINT / RV_PHASES - 1);
    for (int first = 0; first < count; first += CHUNK) {
        const int length = MIN(CHUNK, count - first);
        guint steps[CHUNK];
#pragma omp simd
        for (int i = 0; i < length; i++)
            steps[i] = rv_sample_step(rv_clamp(places[first + i], 0, last));
        if (is_linear)
            for (int i = 0; i < length; i++)
                out[first + i] = rv_sample_at(sampler, pixels, steps[i], TRUE);
        if (!is_linear)
            for (int i = 0; i < length; i++)
                out[first + i] = rv_sample_at(sampler, pixels, steps[i], FALSE);
    }
}

/* Lanczos's filter of two lobes. In light its dark rings would show, so nothing falls below the middle four.
 */
RV_VECTORISED void rv_halve_pixels(const RvRgba *pixels, gssize stride, int step, int count, RvRgba *out)
{
    for (int x = 0; x < count; x++) {
        const RvRgba *p = pixels + (gssize)step * x;
        const RvRgba a = p[2 * stride];
        const RvRgba b = p[3 * stride];
        const RvRgba c = p[4 * stride];
        const RvRgba d = p[5 * stride];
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
