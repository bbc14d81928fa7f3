/* Steepening a map's steps without moving them. */
#pragma once

#include "rv-image.h"

/* An unsharp mask that stays between the lowest and the highest value within @radius, so that it leaves no
 * halo. Planes stay as they are. Each pixel takes its @share of the change. */
RvImage *rv_steepen(const RvImage *map, int radius, float amount, const RvImage *share);
