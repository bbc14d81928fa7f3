/* The depth script along a video's timeline, with the keys of the shots' grades, which can be dragged. */
#pragma once

#include "rv-preview.h"

#include <gtk/gtk.h>

#define RV_TYPE_SCRIPT_LANE (rv_script_lane_get_type())
G_DECLARE_FINAL_TYPE(RvScriptLane, rv_script_lane, RV, SCRIPT_LANE, GtkDrawingArea)

void rv_script_lane_bind(RvScriptLane *self, RvPreview *preview, GtkAdjustment *view);
