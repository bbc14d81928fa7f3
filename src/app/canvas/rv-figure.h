/* Figures for print: panes with their titles and legends, on white. Words and lines stay vectors. */
#pragma once

#include "rv-arrangement.h"
#include "rv-pages.h"

/* What goes over each picture, which lies at the origin with that size. */
typedef void (*RvMarkFunc)(gpointer data, cairo_t *cairo, double width, double height);

/* Draws below the origin, within @width and @most_height, and returns the height that it took. @mark is
 * optional. Any thread may call it. */
double rv_figure_draw_panes(cairo_t *cairo, const RvArrangement *arrangement, double width,
                            double most_height, RvMarkFunc mark, gpointer data);
/* Wrapped, in @font, below the origin. Returns the height. */
double rv_figure_draw_words(cairo_t *cairo, const char *text, const char *font, double width);
