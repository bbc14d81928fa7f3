/* The scene as the cues see it, straight from the source, at any size. */
#pragma once

#include "rv-resample.h"
#include "rv-run.h"

/* The part @region of the run's frame: three channels of colour, and a fourth if it has an opacity. It lies
 * over grey, and what @overlays (optional) has found is painted out. */
RvImage *rv_scene_view(const RvRun *run, const RvResult *overlays, RvRegion region, int width, int height,
                       RvFilter filter, GError **error);
