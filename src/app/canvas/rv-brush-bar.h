/* The brush's controls. While it is shown, dragging on the canvas paints. */
#pragma once

#include "rv-viewer.h"

#define RV_TYPE_BRUSH_BAR (rv_brush_bar_get_type())
G_DECLARE_FINAL_TYPE(RvBrushBar, rv_brush_bar, RV, BRUSH_BAR, GtkBox)

/* Strokes are drawn on @canvas, and go into the preview's document. */
void rv_brush_bar_bind(RvBrushBar *self, RvPreview *preview, RvCanvas *canvas);
