/* Shape from the slant of lines. Along an upright line, nearness stays the same. Along a level one it grows
 * in step with the distance from the horizon in the picture. */
#pragma once

#include "rv-image.h"

/* How much of each cell is upright line, and the moments of the directions of its other lines. */
enum { RV_SLANT_UPRIGHT, RV_SLANT_XX, RV_SLANT_XY, RV_SLANT_YY, RV_N_SLANTS };

/* Those channels, at the size of @cells. */
RvImage *rv_measure_slants(const RvImage *luminance, const RvImage *cells);
/* @prior, from 0 to 1, bent to obey the lines as strongly as @weight. @horizon is a share of the height. */
RvImage *rv_follow_slants(const RvImage *prior, const RvImage *slants, float horizon, float weight);
