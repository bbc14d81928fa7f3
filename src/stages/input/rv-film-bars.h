/* The bars of one frame of a film, steadied by what other frames show. */
#pragma once

#include "rv-bars.h"
#include "rv-resample.h"
#include "rv-run.h"
#include "rv-stage.h"

typedef struct {
    float black;
    RvBars prevailing; /* Those that most of the film has. */
} RvBarRules;

gboolean rv_find_prevailing_bars(const RvRun *run, RvBarRules *rules, GError **error);
/* @picture is that frame, as it is stored. @inside receives the part between its bars. */
gboolean rv_find_frame_bars(RvSource *source, const RvBarRules *rules, int frame, const RvPicture *picture,
                            RvRegion *inside, GError **error);
/* Whether the bars of two frames differ by more than noise. */
gboolean rv_bars_differ(RvRegion a, RvRegion b);
