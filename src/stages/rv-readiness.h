/* Making a video's depth ahead of its use, and telling whether it has been made. */
#pragma once

#include "rv-pipeline.h"
#include "rv-stream.h"

/* The slow part of the depth: its last layer before the output's size. It has no stage if a map is given. */
RvLayerId rv_find_slow_part(RvPlan *plan);

/* Whether that part at @frame lies in the cache. Not for the main thread. */
gboolean rv_depth_is_ready(const RvEvaluator *evaluator, RvPlan *plan, int frame);

/* For a stream's scouts, with the plan of all that is wanted at a frame. How far ahead of a frame the key
 * frames lie that it needs; below 0 if it needs none. */
int rv_key_frame_lead(const RvPlan *plan);
/* Runs the cues, if the plan's frame is a key frame whose depth is not ready. */
void rv_scout_key_frame(const RvEvaluator *evaluator, RvPlan *plan);
