/* The list of objects and strokes, with the controls of the selected one below it. */
#pragma once

#include "rv-editor.h"
#include "rv-view-state.h"

#include <gtk/gtk.h>

#define RV_TYPE_EDIT_LIST (rv_edit_list_get_type())
G_DECLARE_FINAL_TYPE(RvEditList, rv_edit_list, RV, EDIT_LIST, GtkBox)

void rv_edit_list_bind(RvEditList *self, RvEditor *editor, RvViewState *view);
