/* The brush's controls. While it is shown, dragging on the canvas paints. */
#pragma once

#include "rv-editor.h"
#include "rv-viewer.h"

#define RV_TYPE_BRUSH_BAR (rv_brush_bar_get_type())
G_DECLARE_FINAL_TYPE(RvBrushBar, rv_brush_bar, RV, BRUSH_BAR, GtkBox)

/* Strokes are drawn on @canvas, and go to @editor. */
void rv_brush_bar_bind(RvBrushBar *self, RvPreview *preview, RvCanvas *canvas, RvEditor *editor);
/* Makes the brush larger, or with -1 smaller. */
void rv_brush_bar_step_size(RvBrushBar *self, int direction);
