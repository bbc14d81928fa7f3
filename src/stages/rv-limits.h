/* The one table of quicker and finer variants of the pipeline. Each holds some settings within limits. */
#pragma once

#include "rv-settings.h"

typedef enum {
    RV_LIMITS_DRAFT, /* These two are efforts. */
    RV_LIMITS_BEST,
    RV_LIMITS_NO_PLATE,
    RV_LIMITS_PHOTO_SKETCH, /* What the window shows while the result is on its way. */
    RV_LIMITS_VIDEO_SKETCH,
    RV_LIMITS_PLAYBACK, /* Where the finished depth is not ready. */
} RvLimits;

void rv_settings_limit(RvSettings *settings, RvLimits limits);
