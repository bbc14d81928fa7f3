/* The space below the canvas that shows one instrument at a time. */
#pragma once

#include "rv-viewer.h"

#define RV_TYPE_DOCK (rv_dock_get_type())
G_DECLARE_FINAL_TYPE(RvDock, rv_dock, RV, DOCK, GtkBox)

void rv_dock_bind(RvDock *self, RvViewer *viewer);
/* Any other name than a panel's closes the dock. Returns the tool that the panel wants, or NULL. */
const char *rv_dock_show(RvDock *self, const char *panel);
/* NULL-terminated. */
const char *const *rv_dock_panel_names(void);
