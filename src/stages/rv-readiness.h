/* Making a film's depth ahead of its use, and telling whether it has been made. */
#pragma once

#include "rv-evaluate.h"
#include "rv-pipeline.h"

/* The slow part of the depth: its last layer before the output's size. It has no stage if a map is given. */
RvLayerId rv_find_slow_part(RvPlan *plan);

/* Whether that part at the plan's frame lies in the cache. Not for the main thread. */
gboolean rv_depth_is_ready(RvCache *cache, RvPlan *plan);

/* Makes that part. */
gboolean rv_prepare_depth(const RvEvaluator *evaluator, RvPlan *plan, GError **error);

/* The same if the frame is a key frame of steady depth, on which those around it lean. */
gboolean rv_prepare_if_key_frame(const RvEvaluator *evaluator, RvPlan *plan, GError **error);
