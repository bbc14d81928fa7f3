#include "rv-weiszfeld.h"

#include "rv-math.h"

/* Eq. 5. */
static inline void average(const float *samples, const float *known, const float *pulls, int count,
                           int length, float *median, float *totals)
{
    memset(median, 0, length * sizeof *median);
    memset(totals, 0, length * sizeof *totals);
    for (int j = 0; j < count; j++) {
        for (int i = 0; i < length; i++) {
            median[i] += pulls[j] * known[j * length + i] * samples[j * length + i];
            totals[i] += pulls[j] * known[j * length + i];
        }
    }
    for (int i = 0; i < length; i++)
        median[i] /= rv_max(totals[i], 1e-30f);
}

/* The root mean square over what is known, so that a patch with holes seems no nearer for them. */
static inline float distance_to(const float *sample, const float *known, const float *median, int length)
{
    float squares = 0, count = 0;
#pragma omp simd reduction(+ : squares, count)
    for (int i = 0; i < length; i++) {
        squares += known[i] * rv_square(sample[i] - median[i]);
        count += known[i];
    }
    return count > 0 ? sqrtf(squares / count) : INFINITY;
}

RV_VECTORISED void rv_weiszfeld(const float *samples, const float *known, const float *weights, int count,
                                int length, int iterations, float *median, float *pulls)
{
    const float meeting = 1e-4f; /* The estimate may land on a sample. */
    g_autofree float *totals = g_new(float, length);
    memcpy(pulls, weights, count * sizeof *pulls);
    average(samples, known, pulls, count, length, median, totals);
    for (int iteration = 0; iteration < iterations; iteration++) {
        for (int j = 0; j < count; j++)
            pulls[j] = weights[j] /
                       rv_max(distance_to(samples + j * length, known + j * length, median, length), meeting);
        average(samples, known, pulls, count, length, median, totals);
    }
    float total = 1e-30f;
    for (int j = 0; j < count; j++)
        total += pulls[j];
    for (int j = 0; j < count; j++)
        pulls[j] /= total;
    for (int i = 0; i < length; i++)
        median[i] = totals[i] > 0 ? median[i] : NAN;
}
