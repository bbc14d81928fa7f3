/* Converts a folder of photos and videos. It is a window of its own, so that work in the others can go on. */
#pragma once

#include "rv-document.h"

#include <adwaita.h>

#define RV_TYPE_BATCH_WINDOW (rv_batch_window_get_type())
G_DECLARE_FINAL_TYPE(RvBatchWindow, rv_batch_window, RV, BATCH_WINDOW, AdwWindow)

/* @inputs are files and folders. It converts with the settings that @document has now. */
void rv_batch_window_present(GtkApplication *application, const char *const *inputs, RvDocument *document);
/* Presents each batch that was left unfinished, paused. */
void rv_batch_windows_restore(GtkApplication *application);
