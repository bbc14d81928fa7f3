/* Warping a row in two layers. The ground is the picture with its plate in the place of each outline. The
 * near sides of the outlines are then laid over it, each as far as it covers. */
#pragma once

#include "rv-plate-row.h"
#include "rv-warp.h"

/* One row, taken apart into its layers, which all views share. */
typedef struct RvLayeredRow RvLayeredRow;

/* For rows of @width pixels, whose plate reaches @margin beyond each end. */
RvLayeredRow *rv_layered_row_new(int width, int margin);
void rv_layered_row_free(RvLayeredRow *row);

/* @plate has the columns of @source, whose arrays must last until the next call. */
void rv_layered_row_load(RvLayeredRow *row, const RvSourceRow *source, const RvPlateRow *plate);
void rv_layered_row_warp(RvLayeredRow *row, const RvWarp *warp, RvRgba *out);
