/* Turning an image about its centre. */
#pragma once

#include "rv-image.h"

/* The size that holds all of @image once it has been turned by @angle, in radians. */
void rv_turned_size(const RvImage *image, float angle, int *width, int *height);

/* Every channel, turned anticlockwise, in the middle of an image of that size. Where @image does not reach it
 * is @outside, or if that is NaN, the nearest border. */
RvImage *rv_turn(const RvImage *image, float angle, int width, int height, float outside);
