/* Says what a layer's colours mean, and what its value is at a place. */
#pragma once

#include "rv-stage.h"

#include <gtk/gtk.h>

#define RV_TYPE_LEGEND (rv_legend_get_type())
G_DECLARE_FINAL_TYPE(RvLegend, rv_legend, RV, LEGEND, GtkDrawingArea)

void rv_legend_show(RvLegend *self, const RvLayer *layer, const RvOutput *output, RvColourMap map);

/* The value of the pixel at a place, given in fractions of the whole picture. NULL outside the layer. */
char *rv_describe_value(const RvLayer *layer, const RvOutput *output, float x, float y);
