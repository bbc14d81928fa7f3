/* The controls of the selected object: its shape and its keys. It hides itself while none is selected. */
#pragma once

#include "rv-editor.h"

#include <gtk/gtk.h>

#define RV_TYPE_OBJECT_FORM (rv_object_form_get_type())
G_DECLARE_FINAL_TYPE(RvObjectForm, rv_object_form, RV, OBJECT_FORM, GtkBox)

void rv_object_form_bind(RvObjectForm *self, RvEditor *editor);
