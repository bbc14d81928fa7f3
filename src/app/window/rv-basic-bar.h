/* The bar under the canvas with what every conversion needs: how to watch, and the three main sliders. */
#pragma once

#include "rv-editor.h"

#include <adwaita.h>

#define RV_TYPE_BASIC_BAR (rv_basic_bar_get_type())
G_DECLARE_FINAL_TYPE(RvBasicBar, rv_basic_bar, RV, BASIC_BAR, AdwBin)

void rv_basic_bar_bind(RvBasicBar *self, RvEditor *editor);
