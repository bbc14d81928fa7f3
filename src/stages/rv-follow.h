/* Strokes that follow what they were drawn on. */
#pragma once

#include "rv-stage.h"
#include "rv-strokes.h"

/* Moves the points of @stroke from its own frame to that of @run, whose roaming input @shots is "shots". A
 * point that is hidden there becomes NaN. None are left if all are hidden, if a cut lies between, or if the
 * frames are more than @limit apart. */
gboolean rv_follow_stroke(const RvRun *run, int shots, int limit, RvStroke *stroke, GError **error);
