#include "rv-statistics.h"

#include "rv-math.h"

enum { MOST_SAMPLES = 1 << 14 };

/* Hoare's selection. */
static float select_rank(float *values, gssize count, gssize rank)
{
    gssize low = 0, high = count - 1;
    while (low < high) {
        const float pivot = values[rank];
        gssize i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (pivot < values[j])
                j--;
            if (i <= j) {
                const float held = values[i];
                values[i++] = values[j];
                values[j--] = held;
            }
        }
        if (j < rank)
            low = i;
        if (rank < i)
            high = j;
    }
    return values[rank];
}

float rv_quantile(const float *values, gsize count, float share)
{
    /* An odd stride does not keep to the same columns of the usual even widths. */
    const gsize stride = (count / MOST_SAMPLES) | 1;
    g_autofree float *sample = g_new0(float, count / stride + 1);
    gssize taken = 0;
    for (gsize i = 0; i < count; i += stride)
        if (isfinite(values[i]))
            sample[taken++] = values[i];
    return taken > 0 ? select_rank(sample, taken, rv_round(share * (float)(taken - 1))) : 0;
}

RV_VECTORISED static double exact_mean(const float *values, gsize count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (gsize i = 0; i < count; i++)
        sum += values[i];
    return count > 0 ? sum / (double)count : 0;
}

float rv_mean(const float *values, gsize count)
{
    return (float)exact_mean(values, count);
}

RV_VECTORISED float rv_dot(const float *a, const float *b, gsize count)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (gsize i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

RV_VECTORISED double rv_correlation(const float *a, const float *b, gsize count)
{
    const double mean_a = exact_mean(a, count), mean_b = exact_mean(b, count);
    double ab = 0, aa = 0, bb = 0;
#pragma omp simd reduction(+ : ab, aa, bb)
    for (gsize i = 0; i < count; i++) {
        const double da = a[i] - mean_a, db = b[i] - mean_b;
        ab += da * db;
        aa += da * da;
        bb += db * db;
    }
    return aa > 0 && bb > 0 ? ab / sqrt(aa * bb) : 0;
}
