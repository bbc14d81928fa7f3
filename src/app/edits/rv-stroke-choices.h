/* The lists that the brush's bar and a stroke's form share. Each drop-down has a GtkStringList. */
#pragma once

#include "rv-editor.h"

#include <gtk/gtk.h>

/* By RvTool, and as rv_cues() has them. */
void rv_list_tools(GtkDropDown *tools, GtkDropDown *cues);
/* Lists what a stroke can be confined to among the editor's objects, and selects @confinement. */
void rv_show_confinement(GtkDropDown *drop_down, RvEditor *editor, RvConfinement confinement);
RvConfinement rv_chosen_confinement(GtkDropDown *drop_down, RvEditor *editor);
