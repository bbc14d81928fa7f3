/* An object's track through one shot.
 *
 * Each frame with prompts is an anchor. Every other frame is reached by a walk from the nearest anchor, so a
 * correction changes only the frames that are nearer to it than to any other. Clicks without a box correct
 * the mask that the earlier anchors give there. */
#pragma once

#include "rv-leg.h"

typedef struct {
    const GArray *prompts; /* All that lie in the shot, and at least one. */
    int shots;             /* The run's input "shots", at any frame. The flows follow it. */
    RvTrackingOptions options;
} RvTracker;

/* Stands for the mask at the run's frame. Finding it tracks nothing. */
RvKey rv_tracker_key(const RvRun *run, const RvTracker *tracker);
/* That mask's logits. @uncertainty receives a number from 0 to 1. */
RvImage *rv_tracker_find(const RvRun *run, const RvTracker *tracker, float *uncertainty, GError **error);
