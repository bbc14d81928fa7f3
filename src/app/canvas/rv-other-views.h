/* The views that show something other than the chosen layer: "grid", "relief" and "wiggle". */
#pragma once

#include "rv-viewer.h"

void rv_other_views_attach(RvViewer *viewer);
