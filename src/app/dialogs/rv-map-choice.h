/* Choosing a depth map for a stage, and saying what it holds. */
#pragma once

#include "rv-document.h"

#include <gtk/gtk.h>

/* Whether @setting names a map, whose stage must also be told what that holds. */
gboolean rv_setting_is_map(RvSetting setting);
/* Sets both as one step, and then calls @chosen, unless that is NULL, with @data. */
void rv_choose_map(GtkWidget *widget, RvDocument *document, RvSetting setting, const char *title,
                   void (*chosen)(gpointer data), gpointer data);
