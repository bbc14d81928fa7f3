/* The look of the window, and the cache on disk. */
#pragma once

#include "rv-document.h"

#include <adwaita.h>

#define RV_TYPE_PREFERENCES_WINDOW (rv_preferences_window_get_type())
G_DECLARE_FINAL_TYPE(RvPreferencesWindow, rv_preferences_window, RV, PREFERENCES_WINDOW, AdwPreferencesWindow)

/* @document is told when the cache has changed. */
void rv_preferences_window_present(GtkWindow *parent, RvDocument *document);
