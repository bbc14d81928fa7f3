/* The controls for moving through a video. It hides itself for a still. */
#pragma once

#include "rv-editor.h"
#include "rv-idle-work.h"

#include <gtk/gtk.h>

#define RV_TYPE_TIMELINE (rv_timeline_get_type())
G_DECLARE_FINAL_TYPE(RvTimeline, rv_timeline, RV, TIMELINE, GtkBox)

/* While a video is open, its window has the timeline's actions, under the prefix "timeline". */
void rv_timeline_bind(RvTimeline *self, RvPreview *preview, RvEditor *editor, RvIdleWork *idle_work);
