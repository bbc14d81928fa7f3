/* Depth from optical flow, once the camera's turning and zooming are taken out. */
#pragma once

#include "rv-image.h"

typedef struct {
    RvImage *nearness;  /* On the scale of the guess. */
    RvImage *precision; /* 1 / its variance: next to 0 where the flow says nothing about depth. */
    RvImage *flow;      /* What the camera's travel explains, in the unit of the input. */
} RvParallax;

/* Fits the camera's motion to @flow, in percent of the size, starting from a @guess at the nearness. @noise
 * is the flow's error at best, in the same unit; it grows where @luminance has no texture to track. */
RvParallax rv_parallax(const RvImage *flow, const RvImage *guess, const RvImage *luminance, float noise);

void rv_parallax_clear(RvParallax *parallax);

/* The share of the usual flow that a pan, a tilt and a roll leave unexplained. */
float rv_flow_beyond_turning(const RvImage *flow);
