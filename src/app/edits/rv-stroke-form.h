/* The controls of the selected stroke. It hides itself while none is selected. */
#pragma once

#include "rv-editor.h"

#include <gtk/gtk.h>

#define RV_TYPE_STROKE_FORM (rv_stroke_form_get_type())
G_DECLARE_FINAL_TYPE(RvStrokeForm, rv_stroke_form, RV, STROKE_FORM, GtkBox)

void rv_stroke_form_bind(RvStrokeForm *self, RvEditor *editor);
