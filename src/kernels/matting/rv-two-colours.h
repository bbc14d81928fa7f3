/* Telling the two sides of an outline apart by their colours, in each block of a grid. */
#pragma once

#include "rv-image.h"

/* The channels of one side's sums: of 1, of red, green and blue, and of their six products. */
enum { RV_COLOUR_MOMENTS = 10 };

void rv_add_colour_sample(RvImage *moments, gsize block, const float colour[3], float weight);

/* After red, green and blue. A colour's alpha is a half, plus its terms over the precision. */
enum { RV_SIDE_CONSTANT = 3, RV_SIDE_PRECISION, RV_SIDE_TERMS };

/* Takes the moments of the outside and of the inside, which it blurs by @sigma blocks. @noise is the least
 * variance of a side's colours. */
RvImage *rv_tell_sides_apart(RvImage *sides[2], float sigma, float noise);
