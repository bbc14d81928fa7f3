/* Warping a row in two layers. The ground is the picture with its plate in the place of each outline. The
 * near sides of the outlines are then laid over it, each as far as it covers, in linear light. */
#pragma once

#include "rv-plate-row.h"
#include "rv-warp.h"

/* @plate has the columns of @source. */
void rv_warp_layers(const RvWarp *warp, const RvSourceRow *source, const RvPlateRow *plate, RvRgba *out);
