/* Smoothing that stops at a picture's edges, in a time that does not depend on its reach. */
#pragma once

#include "rv-image.h"

/* Every channel of @image by the recursive domain transform of Gastal and Oliveira (2011). @sigma_space is
 * in pixels, and @sigma_range in the unit of @guide, whose channels' differences are averaged. */
RvImage *rv_spread(const RvImage *image, const RvImage *guide, float sigma_space, float sigma_range);

/* The rolling guidance filter of Zhang, Shen, Xu and Jia (2014): a blur removes what is smaller than
 * @sigma_space, and each further iteration restores the edges of what is larger. */
RvImage *rv_rolling_guidance(const RvImage *image, float sigma_space, float sigma_range, int iterations);

/* Replaces each NaN in one channel by a blend of the nearest numbers, or by @otherwise if there are none. */
void rv_fill_unknown(RvImage *map, float otherwise);

/* In place. The last channel of @sums is a weight, by which the others have been multiplied. They become
 * means, and where the weight is under @enough, blends of those around. */
void rv_fill_by_weight(RvImage *sums, float enough);

/* Resizes one channel in which NaN is unknown, so that it neither spreads nor counts. */
RvImage *rv_resize_known(const RvImage *map, int width, int height);
