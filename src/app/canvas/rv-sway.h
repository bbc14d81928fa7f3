/* Moves the viewpoint while the canvas shows a wiggle: with the pointer, and by itself while that rests. */
#pragma once

#include "rv-viewer.h"

/* It lasts as long as the viewer. */
void rv_sway_attach(RvViewer *viewer);
