/* Refining a rough mask against the picture.
 *
 * Near any place on an outline, a pixel is a mix of the colours on its two sides, so its alpha is a linear
 * function of its colour. The terms of that function change slowly. They are found on a coarse grid, and then
 * give the matte at any size. A matte is a patch of these four terms, or of one channel of plain alpha. */
#pragma once

#include "rv-patch.h"

typedef struct {
    float reach;  /* In pixels of the mask: how far from its outline colour may overrule it. */
    float belief; /* In colour, against the mask. At 0 the mask is only enlarged. */
} RvMatteOptions;

/* @logits cover the whole of @picture, and are above 0 inside. The patch has no image if nothing is. */
RvPatch rv_matte_fit(const RvImage *logits, const RvPicture *picture, const RvMatteOptions *options);
/* All of row @y, from 0 to 1. */
void rv_matte_row(const RvPatch *matte, const RvPicture *picture, int y, float *alpha);
/* Adds the matte to @alpha, which has the size of @picture, up to 1. */
void rv_matte_add(const RvPatch *matte, const RvPicture *picture, RvImage *alpha);
