/* Presets: projects without a source, in the user's configuration. */
#pragma once

#include "rv-document.h"

#include <gtk/gtk.h>

/* Fills @menu with items for the action "win.preset". */
void rv_presets_list(GMenu *menu);
/* Takes only the settings, even if the file is a whole project. */
void rv_preset_apply(GtkWindow *window, RvDocument *document, const char *path);
/* Asks for a name, and then fills @menu anew. */
void rv_preset_save(GtkWindow *window, RvDocument *document, GMenu *menu);
