/* Turns the pointer, gestures and keys into the canvas's zooming, panning, pointing and dragging. */
#pragma once

#include "rv-canvas.h"

/* Gives @canvas its gestures and keys. */
void rv_canvas_input_attach(RvCanvas *canvas);
