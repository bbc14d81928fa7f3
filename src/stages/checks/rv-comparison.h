/* A prediction laid over the truth, pixel by pixel. */
#pragma once

#include "rv-prediction.h"
#include "rv-truth.h"

/* All its maps have the truth's size. */
typedef struct {
    RvTruth truth;
    RvImage *nearness; /* The prediction's, with its holes filled. */
    RvImage *aligned;  /* The same on the truth's scale. */
    /* These two are in distance for a metric comparison with true distances, and else in nearness. */
    RvImage *error;      /* The prediction less the truth, or NaN. */
    RvImage *deviation;  /* What the prediction expects of that error, or NULL. */
    double spread;       /* The truth's standard deviation, in the same unit. */
    float farthest;      /* The least nearness that is taken for a distance. */
    gboolean is_ordinal; /* The deviation comes from a confidence, and only its order counts. */
    double missing;      /* The share of the known pixels at which the prediction holds no number. */
} RvComparison;

/* With a @metric_scale of 0, the prediction gets the best scale and shift. Otherwise it is taken as it is,
 * and that is how many of the truth's units make one of its own. */
RvComparison rv_compare(const RvTruth *truth, const RvPrediction *prediction, double metric_scale);
void rv_comparison_clear(RvComparison *comparison);

/* No pixel counts as surer than this share of the truth's spread, so that a deviation of 0 gives finite
 * figures. */
static inline double rv_comparison_deviation_at(const RvComparison *comparison, gsize pixel)
{
    return fmax(comparison->deviation->data[pixel], 1e-4 * comparison->spread);
}

/* The size of each error in deviations. NULL if the prediction has stated none. */
RvImage *rv_comparison_overconfidence(const RvComparison *comparison);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvComparison, rv_comparison_clear)
