/* The frames of one leg of a track, and the flow between them. All objects share both. Frames are counted in
 * steps from the one that the leg starts at. */
#pragma once

#include "rv-analysis.h"

typedef struct {
    const RvRun *run;
    const RvCheckpoint *leg;
    RvResult *frames;
    RvResult
        *flows[RV_LEG_FRAMES + 1][2]; /* Those that have been asked for: to the step before, and after. */
} RvFootage;

/* @footage has only its run and its leg so far. It is to be cleared even after a failure. */
gboolean rv_footage_read(RvFootage *footage, GError **error);
void rv_footage_clear(RvFootage *footage);

/* At medium size. */
const RvPicture *rv_footage_picture(const RvFootage *footage, int step);
/* As rv_track() gives it, from @step to the next (@direction 1) or the one before (-1). NULL if cancelled. */
const RvImage *rv_footage_flow(RvFootage *footage, int step, int direction, GError **error);
