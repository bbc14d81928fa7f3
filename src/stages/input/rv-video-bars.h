/* The bars of one frame of a video, steadied by what other frames show. */
#pragma once

#include "rv-resample.h"
#include "rv-run.h"
#include "rv-stage.h"

/* @inside receives the part of the run's frame between its bars. @black is as for rv_bars_look(). */
gboolean rv_find_frame_bars(const RvRun *run, float black, RvRegion *inside, GError **error);
/* Whether the bars of two frames differ by more than noise. */
gboolean rv_bars_differ(RvRegion a, RvRegion b);
