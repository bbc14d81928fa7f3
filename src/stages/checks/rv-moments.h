/* Means, deviations and the correlation of two series, in doubles and so in any unit. */
#pragma once

#include <math.h>

typedef struct {
    double count, x, y, xx, xy, yy;
} RvMoments;

static inline void rv_moments_add(RvMoments *m, double x, double y)
{
    *m = (RvMoments){m->count + 1, m->x + x, m->y + y, m->xx + x * x, m->xy + x * y, m->yy + y * y};
}

/* 0 for a series that varies only by the rounding of floats. */
static inline double rv_deviation_from_sums(double count, double sum, double squares)
{
    const double variance = (squares - sum * sum / count) / count;
    return variance > 1e-11 * squares / count ? sqrt(variance) : 0;
}

/* 0 if either is constant. */
static inline double rv_moments_correlation(const RvMoments *m)
{
    const double both =
        rv_deviation_from_sums(m->count, m->x, m->xx) * rv_deviation_from_sums(m->count, m->y, m->yy);
    return both > 0 ? (m->xy - m->x * m->y / m->count) / m->count / both : 0;
}
