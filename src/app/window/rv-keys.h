/* The main window's keyboard. ui/window/shortcuts.ui lists the keys for users. */
#pragma once

#include "rv-viewer.h"

void rv_keys_attach(GtkWindow *window, RvViewer *viewer);
