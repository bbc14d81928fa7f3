/* The views that show something other than the chosen layer: "grid" and "relief". */
#pragma once

#include "rv-viewer.h"

/* From now on they arrange the viewer's panes when they are chosen. */
void rv_other_views_attach(RvViewer *viewer);
