/* Strokes that follow what they were drawn on. */
#pragma once

#include "rv-run.h"
#include "rv-strokes.h"

/* Moves the points of @strokes from their own frames to that of @run, whose input @shots is "shots", at any
 * frame. A point that is hidden there becomes NaN. A stroke is removed if all of it is hidden, if a cut lies
 * between, or if its frame is more than @reach away. */
gboolean rv_follow_strokes(const RvRun *run, int shots, int reach, GArray *strokes, GError **error);
