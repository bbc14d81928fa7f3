/* Reading a row of RGBA pixels between their centres. */
#pragma once

#include "rv-math.h"

/* Pixel x of @out is the cubic interpolation of @pixels at @places[x], to about a level. Whole places are
 * copied exactly. Beyond its ends the row repeats them. */
void rv_sample_row(const guint8 *pixels, int width, const float *places, guint8 *out);
