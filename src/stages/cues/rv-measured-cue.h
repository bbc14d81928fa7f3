/* What the motion and defocus cues share: both scale one measurement and give it the same posterior. */
#pragma once

#include "rv-posterior.h"
#include "rv-stages.h"

enum { RV_CUE_NEARNESS, RV_CUE_POSTERIOR, RV_CUE_VARIANCE, RV_CUE_MEASUREMENT };

/* clang-format off */
#define RV_ESTIMATE_OUTPUTS \
    {"nearness", N_("Estimate"), RV_KIND_NEARNESS}, \
    {"posterior", N_("Posterior of the estimate"), RV_KIND_AMOUNT}, \
    {"variance", N_("Probability variance (PV)"), RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE}

#define RV_SCALING_PARAMETERS(default_floor, highest_floor, measurement_unit) \
    {"percentile", N_("Nearest percentile"), \
     N_("The scale factor α makes the measurement at this percentile the nearest depth."), \
     RV_FIELD(NUMBER, scaling.percentile), RV_RANGE(99, 50, 100), .unit = "%"}, \
    {"floor", N_("Noise floor"), \
     N_("No smaller measurement becomes the nearest depth, so that noise is not stretched."), \
     RV_FIELD(NUMBER, scaling.floor), RV_RANGE(default_floor, 0.01, highest_floor), \
     .unit = (measurement_unit), .curved = TRUE}, \
    {"lowest", N_("Lowest depth"), N_("The posterior runs from this value to 255."), \
     RV_FIELD(COUNT, scaling.lowest), RV_RANGE(1, 1, 128), .unit = RV_UNIT_LEVELS}
/* clang-format on */

/* For an estimate with a Gaussian posterior. Takes both images. */
static inline void rv_store_gaussian(RvResult *result, RvImage *nearness, RvImage *variance)
{
    RvImage *posterior = rv_image_new_like(variance, 1);
    for (gsize i = 0; i < rv_image_area(variance); i++)
        posterior->data[i] = 1 / sqrtf(2 * RV_PI * variance->data[i] + 1);
    result->images[RV_CUE_NEARNESS] = nearness;
    result->images[RV_CUE_POSTERIOR] = posterior;
    result->images[RV_CUE_VARIANCE] = variance;
}

/* The posterior() of such a cue. */
static inline gboolean rv_measured_posterior(const RvScaling *scaling, const RvResult *result, int x, int y,
                                             float probability[256])
{
    rv_posterior_curve(RV_LEVELS * rv_image_at(result->images[RV_CUE_NEARNESS], 0, x, y), scaling->lowest,
                       probability);
    return TRUE;
}

/* Takes the images of @estimate. */
static inline void rv_store_estimate(RvResult *result, RvEstimate estimate)
{
    result->images[RV_CUE_NEARNESS] = estimate.nearness;
    result->images[RV_CUE_POSTERIOR] = estimate.posterior;
    result->images[RV_CUE_VARIANCE] = estimate.variance;
}
