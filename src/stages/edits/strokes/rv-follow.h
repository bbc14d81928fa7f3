/* Strokes that follow what they were drawn on. */
#pragma once

#include "rv-run.h"
#include "rv-strokes.h"

/* For each of @strokes, an array of its RvPoints at the frame of @run, whose input @shots is "shots", at any
 * frame, and is followed by the flows. A point that is hidden there is NaN. The array is empty if all are, if
 * a cut lies between, or if the stroke's frame is more than @reach away. */
GPtrArray *rv_follow_strokes(const RvRun *run, int shots, int reach, const GArray *strokes, GError **error);
