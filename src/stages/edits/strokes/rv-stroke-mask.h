/* What a stroke covers in one picture. */
#pragma once

#include "rv-marks.h"

/* A picture of that size, which shows @region of the source. */
typedef struct {
    int width, height;
    RvRegion region;
    float pixel_aspect; /* Width over height. */
} RvRaster;

/* Both fill in the box and the mask of @mark from its points and its radius. */

/* Exactly what the round brush has passed over. */
void rv_mark_trace(RvMark *mark, RvRaster raster);
/* What the stroke reaches within @spread radii without crossing an edge of @guide that has @contrast levels.
 */
void rv_mark_spread(RvMark *mark, const RvImage *guide, RvRegion region, float spread, float contrast);
