/* The controls for moving through a video. It hides itself for a still. */
#pragma once

#include "rv-preview.h"

#include <gtk/gtk.h>

#define RV_TYPE_TIMELINE (rv_timeline_get_type())
G_DECLARE_FINAL_TYPE(RvTimeline, rv_timeline, RV, TIMELINE, GtkBox)

void rv_timeline_bind(RvTimeline *self, RvPreview *preview);
/* "play", "prepare", "loop", "in", "out", "whole", "start", "end", "previous-shot", "next-shot" or
 * "own-stereo". */
void rv_timeline_do(RvTimeline *self, const char *command);
