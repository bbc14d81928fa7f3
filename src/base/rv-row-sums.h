/* Weighted sums of rows, for the separable filters. */
#pragma once

#include <string.h>

/* So many sums stay in registers while all their taps are added. */
enum { RV_SUM_BLOCK = 64 };

static inline void rv_sum_block(const float *const *rows, const float *weights, int taps, int x, int count,
                                float *out)
{
    float sums[RV_SUM_BLOCK] = {0};
    for (int t = 0; t < taps; t++) {
        const float *row = rows[t] + x, weight = weights[t];
#pragma omp simd
        for (int i = 0; i < count; i++)
            sums[i] += weight * row[i];
    }
    memcpy(out + x, sums, count * sizeof *out);
}

/* out[x] is the sum of weights[t] × rows[t][x] over the @taps. @out must be none of the rows. */
static inline void rv_sum_rows(const float *const *rows, const float *weights, int taps, int count,
                               float *out)
{
    if (count < RV_SUM_BLOCK) {
        rv_sum_block(rows, weights, taps, 0, count, out);
        return;
    }
    for (int x = 0; x < count - RV_SUM_BLOCK; x += RV_SUM_BLOCK)
        rv_sum_block(rows, weights, taps, x, RV_SUM_BLOCK, out);
    rv_sum_block(rows, weights, taps, count - RV_SUM_BLOCK, RV_SUM_BLOCK, out);
}
