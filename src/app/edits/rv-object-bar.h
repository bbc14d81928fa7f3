/* The controls for picking objects. While it is shown, a click or a box on the canvas is a prompt. */
#pragma once

#include "rv-editor.h"
#include "rv-viewer.h"

#define RV_TYPE_OBJECT_BAR (rv_object_bar_get_type())
G_DECLARE_FINAL_TYPE(RvObjectBar, rv_object_bar, RV, OBJECT_BAR, GtkBox)

void rv_object_bar_bind(RvObjectBar *self, RvViewer *viewer, RvEditor *editor);
