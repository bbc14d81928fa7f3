/* The chosen stage: what it does, its layers and its parameters. */
#pragma once

#include "rv-preview.h"

#include <adwaita.h>

#define RV_TYPE_INSPECTOR (rv_inspector_get_type())
G_DECLARE_FINAL_TYPE(RvInspector, rv_inspector, RV, INSPECTOR, AdwBin)

/* It follows the stage that is chosen in @preview. */
void rv_inspector_bind(RvInspector *self, RvPreview *preview);

/* Chooses the stage's next layer, or with -1 the one before. */
void rv_inspector_step(RvInspector *self, int direction);
