/* The objects along a video's timeline: how far they have been followed, where that is unsure, and their
 * prompts and keys, of which the keys can be dragged. It shows the selected object, or else all of them, and
 * hides itself while there are none.
 */
#pragma once

#include "rv-editor.h"
#include "rv-preview.h"

#include <gtk/gtk.h>

#define RV_TYPE_TRACK_LANE (rv_track_lane_get_type())
G_DECLARE_FINAL_TYPE(RvTrackLane, rv_track_lane, RV, TRACK_LANE, GtkDrawingArea)

void rv_track_lane_bind(RvTrackLane *self, RvPreview *preview, RvEditor *editor, GtkAdjustment *view);
/* Goes to the next stretch of frames on which a shown object is unsure, from the start if need be. FALSE if
 * there is none. */
gboolean rv_track_lane_seek_unsure(RvTrackLane *self);
