/* The space below the canvas that shows one instrument at a time. */
#pragma once

#include "rv-viewer.h"

#define RV_TYPE_DOCK (rv_dock_get_type())
G_DECLARE_FINAL_TYPE(RvDock, rv_dock, RV, DOCK, GtkBox)

/* It shows the panel that the viewer's state names. Any other name closes it. */
void rv_dock_bind(RvDock *self, RvViewer *viewer);
/* NULL-terminated. */
const char *const *rv_dock_panel_names(void);
