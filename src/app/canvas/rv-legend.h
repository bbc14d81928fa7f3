/* Says what a layer's colours mean, and what its value is at a place. */
#pragma once

#include "rv-arrangement.h"

#include <gtk/gtk.h>

#define RV_TYPE_LEGEND (rv_legend_get_type())
G_DECLARE_FINAL_TYPE(RvLegend, rv_legend, RV, LEGEND, GtkDrawingArea)

enum { RV_LEGEND_HEIGHT = 32 };

/* Each of the arrangement's scales, side by side. NULL shows none. */
void rv_legend_show(RvLegend *self, const RvArrangement *arrangement);
/* The drawing on its own. @widget gives the font and the ink, and may be NULL. */
void rv_legend_draw(const RvPane *pane, cairo_t *cairo, gpointer widget, int width);

/* The value of the pixel at a place, given in fractions of the whole picture. NULL outside the layer. */
char *rv_describe_value(const RvLayer *layer, const RvOutput *output, float x, float y);
