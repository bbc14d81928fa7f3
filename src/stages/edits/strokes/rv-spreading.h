/* Letting strokes spread. In a video they do so on the key frames and on their own, and the flow carries the
 * regions to the frames between. Spread afresh in each frame, a region would flicker wherever it nearly
 * leaks. */
#pragma once

#include "rv-marks.h"
#include "rv-run.h"

typedef struct {
    const RvRun *run;
    int shots, guide, luminance; /* Its inputs of those names, at any frame. */
    const RvImage *own_luminance;
    int follow; /* How many frames a stroke is followed for. */
    float contrast;
} RvSpreading;

/* Fills in the box and the mask of each of @marks that spreads. @strokes are their strokes, each with a
 * spread. */
gboolean rv_spread_strokes(const RvSpreading *spreading, const GArray *strokes, GArray *marks,
                           GError **error);
