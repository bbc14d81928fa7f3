/* The views that show something other than the chosen layer: "grid", "relief" and "wiggle". */
#pragma once

#include "rv-viewer.h"

/* It starts zeroed, and must live as long as the viewer. */
typedef struct {
    RvViewer *viewer;
    guint timer; /* These two move the wiggle. */
    int tick;
} RvOtherViews;

/* From now on they arrange the viewer's panes when they are chosen. */
void rv_other_views_attach(RvOtherViews *views, RvViewer *viewer);
