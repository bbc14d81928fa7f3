/* Browses, grows and prunes the library that a document uses. */
#pragma once

#include "rv-document.h"

#include <adwaita.h>

#define RV_TYPE_LIBRARY_WINDOW (rv_library_window_get_type())
G_DECLARE_FINAL_TYPE(RvLibraryWindow, rv_library_window, RV, LIBRARY_WINDOW, AdwWindow)

/* It manages the library that @document names. */
void rv_library_window_present(GtkWindow *parent, RvDocument *document);
