/* A canvas and its panel on paper. */
#pragma once

#include "rv-panel.h"

/* Draws below the origin at that @width, with the panes within @most_height, and returns the height that it
 * took. @panel may be NULL. */
double rv_draw_view_figure(cairo_t *cairo, const RvArrangement *panes, RvPanel *panel, double width,
                           double most_height);
