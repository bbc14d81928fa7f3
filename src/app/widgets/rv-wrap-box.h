/* A row of widgets that goes on in a further row where the window is too narrow for it. */
#pragma once

#include <gtk/gtk.h>

#define RV_TYPE_WRAP_BOX (rv_wrap_box_get_type())
G_DECLARE_FINAL_TYPE(RvWrapBox, rv_wrap_box, RV, WRAP_BOX, GtkWidget)
