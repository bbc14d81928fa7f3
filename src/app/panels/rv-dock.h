/* The space below the canvas that shows one panel at a time. */
#pragma once

#include "rv-panel.h"
#include "rv-viewer.h"

#define RV_TYPE_DOCK (rv_dock_get_type())
G_DECLARE_FINAL_TYPE(RvDock, rv_dock, RV, DOCK, GtkBox)

/* It shows the panel that the viewer's state names. Any other name closes it. */
void rv_dock_bind(RvDock *self, RvViewer *viewer);
/* The one that is open, if it has a drawing, or NULL. */
RvPanel *rv_dock_get_drawn_panel(RvDock *self);
/* NULL if there is none of that name. */
const RvPanelKind *rv_dock_find_kind(const char *id);
/* NULL-terminated. */
const char *const *rv_dock_panel_names(void);
