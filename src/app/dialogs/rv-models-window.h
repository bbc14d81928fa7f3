/* Lists the pretrained models, and installs them when asked. */
#pragma once

#include "rv-document.h"

#include <adwaita.h>

#define RV_TYPE_MODELS_WINDOW (rv_models_window_get_type())
G_DECLARE_FINAL_TYPE(RvModelsWindow, rv_models_window, RV, MODELS_WINDOW, AdwWindow)

/* @document is refreshed when a model arrives. */
void rv_models_window_present(GtkWindow *parent, RvDocument *document);
