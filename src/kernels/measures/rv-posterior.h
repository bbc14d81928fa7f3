/* Li's posterior for cues whose measurement tends to zero whatever the depth: motion and defocus. */
#pragma once

#include "rv-image.h"

/* Eq. 23 and 24: P(D | M) for D from @lowest to 255, given @measured = αM in levels. @lowest is at least 1,
 * because with D = 0 every still pixel would be infinitely sure. */
void rv_posterior_curve(float measured, int lowest, float probability[256]);

typedef struct {
    float percentile; /* The measurement at this percentile becomes nearness 1 … */
    float floor;      /* … unless it is below this, so that noise is not stretched. */
    int lowest;
} RvScaling;

typedef struct {
    RvImage *nearness;  /* Eq. 3 and 4. */
    RvImage *posterior; /* Of that estimate, for eq. 29. */
    RvImage *variance;  /* PV, eq. 30. */
} RvEstimate;

/* Scales it to nearness, and gives that its posterior. */
RvEstimate rv_estimate_from_measurement(const RvImage *measurement, const RvScaling *scaling);
