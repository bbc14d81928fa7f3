/* Synthesising one eye's view of a row. */
#pragma once

#include "rv-math.h"

typedef enum { RV_FILL_BLEND, RV_FILL_MIRROR, RV_FILL_STRETCH } RvFill;

typedef struct {
    /* A pixel moves right by gain × (nearness - convergence) pixels. */
    float gain, convergence;
    /* How many pixels beyond a depth edge move with the foreground. They hold some of its colour, and
     * would be left behind as a halo. */
    int margin;
    RvFill fill;
} RvWarp;

/* Warps @width RGBA pixels forward to sub-pixel places. The nearer surface wins, transparent pixels stay
 * put and hide nothing, and what opens is filled from its farther side. If given, @holes is set to 1 there.
 */
void rv_warp_row(const RvWarp *warp, const guint8 *pixels, const float *nearness, int width, guint8 *out,
                 float *holes);
