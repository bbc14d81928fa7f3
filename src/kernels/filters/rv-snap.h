/* Moving a map's steps onto the outlines of its picture. */
#pragma once

#include "rv-image.h"

/* Each stretch of a step slides across itself, by up to @reach pixels, to where @colour changes most along
 * all of it. The map is only warped, so no texture gets into it. A map that mostly fits stays as it is. */
RvImage *rv_snap_steps(const RvImage *map, const RvImage *colour, float reach);
