/* The stereo picture alone, filling a monitor, such as a 3D television. The window that it belongs to goes on
 * working beside it. */
#pragma once

#include "rv-preview.h"

#include <gtk/gtk.h>

#define RV_TYPE_SCREEN_WINDOW (rv_screen_window_get_type())
G_DECLARE_FINAL_TYPE(RvScreenWindow, rv_screen_window, RV, SCREEN_WINDOW, GtkWindow)

/* Adds the action "screen" to @window, whose target counts the monitors from 0, or is -1 for its own. @menu
 * lists them from now on. */
void rv_screen_actions_add(GtkApplicationWindow *window, RvPreview *preview, GMenu *menu);
