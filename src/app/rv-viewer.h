/* The canvas with its legend, readout and controls. */
#pragma once

#include "rv-canvas.h"
#include "rv-preview.h"

#define RV_TYPE_VIEWER (rv_viewer_get_type())
G_DECLARE_FINAL_TYPE(RvViewer, rv_viewer, RV, VIEWER, GtkBox)

void rv_viewer_bind(RvViewer *self, RvPreview *preview);
RvCanvas *rv_viewer_get_canvas(RvViewer *self);

/* The colour map that the shown layer is painted with. */
RvColourMap rv_viewer_get_map(RvViewer *self);

/* Of the layer over the photo, from 0 to 1. */
void rv_viewer_set_opacity(RvViewer *self, double opacity);
