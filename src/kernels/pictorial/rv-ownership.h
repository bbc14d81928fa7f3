/* Which of two segments owns the outline between them, and the order in depth that follows. */
#pragma once

#include "rv-segments.h"

typedef struct {
    int a, b;
    float length;
    float lead; /* From −1 to 1. Above 0, a is in front. */
    /* The sums that it comes from, in pixels of outline, each positive for a. */
    float by_junctions, by_bulge, by_covering;
} RvOutline;

/* Where an outline ends against that of a nearer segment. In pixels. */
typedef struct {
    float x, y;
    float stem_x, stem_y; /* A unit vector away from the nearer segment. */
} RvJunction;

typedef struct {
    GArray *outlines, *junctions;
    GHashTable *places; /* Of the outlines, by their two segments. */
} RvOwnership;

typedef struct {
    float junctions, bulge, covering;
} RvOwnershipWeights;

/* @flow, in pixels, and @next, the luminance that it points into, are NULL for a still. */
RvOwnership rv_find_ownership(const RvSegments *segments, const RvImage *luminance, const RvImage *flow,
                              const RvImage *next, RvOwnershipWeights weights);
void rv_ownership_clear(RvOwnership *ownership);

/* How far the segment @near leads @far, which it touches. */
float rv_ownership_lead(const RvOwnership *ownership, int near, int far);
/* By segment, the ranks that best agree with the leads, about 0. */
float *rv_ownership_rank(const RvOwnership *ownership, const RvSegments *segments);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvOwnership, rv_ownership_clear)
