/* The global optimisation of Depth Transfer (Karsch, Liu and Kang, 2012, eq. 2 to 7). */
#pragma once

#include "rv-image.h"

typedef struct {
    /* A channel for each candidate, warped to the picture: its depth, that depth's own steps to the right and
     * down, and the confidence in the warp, which is 0 where any of those is unknown. */
    RvImage *values, *steps[2], *weights;
    const RvImage *prior, *luminance;
    float smoothness, prior_weight, step_weight; /* α, β and γ. */
} RvTransfer;

/* The map with the least sum of absolute differences from all of those, by reweighted least squares. */
RvImage *rv_transfer_solve(const RvTransfer *problem);
