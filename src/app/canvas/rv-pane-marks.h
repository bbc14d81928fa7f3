/* What is written over each pane: its title and legend, the shared pointer with its value, and numbers on
 * large pixels. */
#pragma once

#include "rv-canvas.h"

/* @cairo has the pane's cell as its origin and its clip. */
void rv_pane_draw_marks(RvCanvas *canvas, cairo_t *cairo, int index);
