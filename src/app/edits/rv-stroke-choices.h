/* The lists that the brush's bar and a stroke's form share. Each drop-down has a GtkStringList. */
#pragma once

#include "rv-editor.h"

#include <gtk/gtk.h>

/* By RvTool. Those for mattes, which come last, only if there are objects. */
void rv_list_tools(GtkDropDown *tools, gboolean has_objects);
/* Lists the cues by their names, and selects the one whose id is @chosen. Vacant places are left out. */
void rv_show_cues(GtkDropDown *drop_down, RvEditor *editor, const char *chosen);
/* Its id. */
const char *rv_chosen_cue(GtkDropDown *drop_down);
/* Lists what a stroke can be confined to among the editor's objects, and selects @confinement. */
void rv_show_confinement(GtkDropDown *drop_down, RvEditor *editor, RvTool tool, RvConfinement confinement);
RvConfinement rv_chosen_confinement(GtkDropDown *drop_down);
/* Whose matte to paint: that of @object if there is such a one, or else of the selected or the newest. */
RvConfinement rv_choose_matte(RvEditor *editor, int object);
