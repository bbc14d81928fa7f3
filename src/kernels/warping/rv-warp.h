/* Synthesising one eye's view of a row. */
#pragma once

#include "rv-sample-row.h"

/* The first is for a warp that has a plate. Where that does not reach, it mirrors. */
typedef enum { RV_FILL_PLATE, RV_FILL_BLEND, RV_FILL_MIRROR, RV_FILL_STRETCH } RvFill;

typedef struct {
    /* A pixel moves right by gain × (nearness - convergence) pixels. */
    float gain, convergence;
    /* How many pixels beyond a depth edge move with the foreground. They hold some of its colour, and
     * would be left behind as a halo. */
    int margin;
    RvFill fill;
    /* In nearness. If this is above 0, no edge is sharpened, and only a greater step between two pixels
     * tears. */
    float greatest_stretch;
} RvWarp;

typedef struct {
    const RvRgba *pixels; /* With the margin that sampling needs. */
    const float *nearness;
    int width;
    gboolean is_linear; /* The colours are light, and not encoded. */
    gboolean is_opaque; /* No pixel is transparent, which saves looking. */
} RvSourceRow;

typedef struct {
    RvRgba *pixels;
    float *holes;   /* Optional. Is set to 1 where the row had to be filled. */
    float *origins; /* Optional: where each pixel came from. In a hole, that is its farther side. */
    float
        *nearness; /* Optional, and only if the gain is not 0: that of what is seen, and below 0 in a hole. */
} RvViewRow;

/* The memory in which one thread warps rows of up to @width pixels. */
typedef struct RvWarper RvWarper;

RvWarper *rv_warper_new(int width);
void rv_warper_free(RvWarper *warper);

/* Warps a row forward to sub-pixel places. The nearer surface wins, transparent pixels stay put and hide
 * nothing, and what opens is filled from its farther side. */
void rv_warp_row(RvWarper *warper, const RvWarp *warp, const RvSourceRow *source, const RvViewRow *view);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvWarper, rv_warper_free)
