/* The steps in a map of depth that are worth a second layer. */
#pragma once

#include "rv-plate.h"

/* A step between the pixel and the one after it. */
typedef struct {
    int x, y;
    gboolean is_upright; /* That one lies to its right, and not below. */
    int near_side;       /* 1 if that one is the nearer, or else -1. */
    float near, far;
    RvEdge edge;
} RvDepthStep;

/* Of RvDepthStep. @work's places serve as scratch, and are left empty. */
GArray *rv_plate_find_steps(const RvPlateWork *work);

RvEdge rv_plate_measure_edge(const RvPlateWork *work, const RvDepthStep *step);

/* Whether the texture beyond the step is about as strong as the edge on it, as with fur before grass. */
gboolean rv_plate_is_ragged(const RvPlateWork *work, const RvDepthStep *step);

static inline float rv_step_middle(const RvDepthStep *step)
{
    return (step->near + step->far) / 2;
}
