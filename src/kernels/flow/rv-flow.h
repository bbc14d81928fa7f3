/* Dense optical flow by inverse search (Kroeger, Timofte, Dai and Van Gool, 2016). */
#pragma once

#include "rv-image.h"

typedef struct {
    int finest_level; /* 0 searches at full size, 1 at half, and so on. */
    int iterations;   /* Gauss-Newton steps for each patch. */
    float smoothness; /* Of the variational refinement; 0 leaves it out. */
} RvFlowOptions;

/* Two channels: where each pixel of the luminance @from has gone in @to, in pixels. */
RvImage *rv_flow(const RvImage *from, const RvImage *to, const RvFlowOptions *options);

/* @image, looked up where @flow points. */
RvImage *rv_flow_pull(const RvImage *image, const RvImage *flow);
