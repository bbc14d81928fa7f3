/* Growing and shrinking what is light in an image of one channel. */
#pragma once

#include "rv-image.h"

/* The greatest of each square, or with a negative @radius the least. */
RvImage *rv_dilate_square(const RvImage *image, int radius);

/* The same over an octagon of that mean radius. Its time grows with the logarithm of the
 * radius. */
RvImage *rv_dilate(const RvImage *image, float radius);
