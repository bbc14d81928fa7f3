/* A few frames from all through a video, for what holds in all of it. */
#pragma once

#include "rv-run.h"

/* How many there are. */
int rv_count_video_samples(const RvSource *source);

/* Each takes a seek, so stages share them. NULL if the frame cannot be read, which matters only to whoever
 * asks for that frame. */
RvPicture *rv_video_sample(const RvRun *run, int index);
