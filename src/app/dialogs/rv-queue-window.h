/* Converts a folder of photos with a document's settings. */
#pragma once

#include "rv-document.h"

#include <adwaita.h>

#define RV_TYPE_QUEUE_WINDOW (rv_queue_window_get_type())
G_DECLARE_FINAL_TYPE(RvQueueWindow, rv_queue_window, RV, QUEUE_WINDOW, AdwWindow)

/* It converts with the settings that @document has when it is started. */
void rv_queue_window_present(GtkWindow *parent, RvDocument *document);
