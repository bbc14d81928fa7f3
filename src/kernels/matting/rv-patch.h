/* A small map that lies over part of a picture, and is read at any size a row at a time. */
#pragma once

#include "rv-resample.h"

typedef struct {
    RvImage *image;
    RvRegion place;
} RvPatch;

/* Row @y of one channel, interpolated, in a picture of that size. @row has the picture's width, and only the
 * pixels of the patch's place are written. */
void rv_patch_row(const RvPatch *patch, int channel, int width, int height, int y, float *row);
