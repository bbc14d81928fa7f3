/* Summaries of a plane of values. */
#pragma once

#include <glib.h>

/* The value that @share (0 to 1) of the finite values lie below, or 0 if there are none. Large planes are
 * sampled at an even stride. */
float rv_quantile(const float *values, gsize count, float share);

/* Of @count values. */
float rv_mean(const float *values, gsize count);
float rv_dot(const float *a, const float *b, gsize count);

/* Pearson's coefficient, which is Jeong's C (eq. 6). It is 0 when either side is constant. */
double rv_correlation(const float *a, const float *b, gsize count);
