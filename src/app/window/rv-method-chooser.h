/* The button that chooses the method and the effort. */
#pragma once

#include "rv-document.h"

#include <adwaita.h>

#define RV_TYPE_METHOD_CHOOSER (rv_method_chooser_get_type())
G_DECLARE_FINAL_TYPE(RvMethodChooser, rv_method_chooser, RV, METHOD_CHOOSER, AdwBin)

void rv_method_chooser_bind(RvMethodChooser *self, RvDocument *document);
