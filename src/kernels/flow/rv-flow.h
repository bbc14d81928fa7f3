/* Dense optical flow by inverse search (Kroeger, Timofte, Dai and Van Gool, 2016). */
#pragma once

#include "rv-flow-pull.h"

typedef struct {
    int finest_level; /* 0 searches at full size, 1 at half, and so on. */
    int iterations;   /* Gauss-Newton steps for each patch. */
    float smoothness; /* Of the variational refinement; 0 leaves it out. */
} RvFlowOptions;

enum { RV_MOST_LEVELS = 12 };

/* A luminance, halved again and again. */
typedef struct {
    int count;
    RvImage *levels[RV_MOST_LEVELS];
} RvPyramid;

/* Its first level is a reference to @luminance. */
RvPyramid rv_pyramid_new(const RvImage *luminance);
void rv_pyramid_clear(RvPyramid *pyramid);
/* The smallest level that has at least @pixels, or else the first. */
const RvImage *rv_pyramid_level(const RvPyramid *pyramid, double pixels);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvPyramid, rv_pyramid_clear)

/* As rv_flow(), for pyramids of one size, but only as large as the finest level that is searched. */
RvImage *rv_pyramid_flow(const RvPyramid *from, const RvPyramid *to, const RvFlowOptions *options);

/* Two channels: where each pixel of the luminance @from has gone in @to, in pixels. */
RvImage *rv_flow(const RvImage *from, const RvImage *to, const RvFlowOptions *options);
