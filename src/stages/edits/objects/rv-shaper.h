/* Working out, on a small grid, what an object's shape does to its depth. */
#pragma once

#include "rv-image.h"
#include "rv-shapes.h"

/* All of one size. */
typedef struct {
    const RvImage *distance; /* To the outline, in pixels: positive inside. */
    const RvImage *own;      /* The object's nearness. */
    const RvImage *rest;     /* That of all else. */
    const RvImage *sculpted; /* What rounding and tilting add. */
    float reach;             /* How many pixels around the object count as its surroundings. */
    float top;               /* The nearest that it may come. */
} RvShaperMaps;

/* What rounding and tilting add to the silhouette @alpha. It goes on beyond the outline, where the full-size
 * matte may still find some of the object. */
void rv_shaper_sculpt(const RvShape *shape, const RvImage *alpha, RvImage *out);

/* The object's nearness is to be multiplied by what this returns, and then have @offset added. Nothing of it
 * is pushed out of the range from 0 to the top, so it is never cut flat. */
float rv_shaper_apply(const RvShape *shape, const RvShaperMaps *maps, RvImage *offset);
