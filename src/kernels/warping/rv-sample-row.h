/* Reading rows of RGBA floats between their pixels' centres. */
#pragma once

#include "rv-math.h"

/* One pixel, for arithmetic on all its channels at once. */
typedef float RvRgba __attribute__((vector_size(16), aligned(4)));

/* A row that is sampled must have this many more pixels before its start and after its end. */
enum { RV_ROW_MARGIN = 4 };

/* Fills those with copies of its ends. */
void rv_row_extend(RvRgba *pixels, int width);

/* Pixel x of the @count in @out is that of @pixels at @places[x], by a windowed sinc of eight taps, which
 * keeps the grain that a cubic would smooth. Whole places are copied exactly. @is_linear says that
 * neighbours may differ a thousandfold, and holds the ringing to a small part of the darker. */
void rv_sample_row(const RvRgba *pixels, int width, const float *places, int count, gboolean is_linear,
                   RvRgba *out);

/* Each of the @count pixels of @out is the low-passed middle of eight, @stride apart. Those of the first
 * start at @pixels, and of each next @step further on. */
void rv_halve_pixels(const RvRgba *pixels, gssize stride, int step, int count, RvRgba *out);

/* In place, between encoded colours and light. */
void rv_row_to_light(RvRgba *pixels, int count);
void rv_row_from_light(RvRgba *pixels, int count);
