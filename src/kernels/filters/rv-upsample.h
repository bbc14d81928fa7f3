/* Bringing a map to full size along the picture's edges. */
#pragma once

#include "rv-resample.h"

/* Fills the part @place of @out, which has the size of @picture, from @map.
 * Where the map has a step, a pixel takes after the neighbours whose colour is within about
 * @sigma_colour of its own (joint bilateral upsampling). Elsewhere the map is interpolated, so that no
 * texture is copied. A @sigma_colour of 0 interpolates everywhere. */
void rv_upsample(const RvImage *map, const RvPicture *picture, RvRect place, float sigma_colour,
                 RvImage *out);
