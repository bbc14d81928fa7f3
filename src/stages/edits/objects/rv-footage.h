/* The frames of one leg of a track, and the flow between them. All objects share both. Frames are counted in
 * steps from the one that the leg starts at. */
#pragma once

#include "rv-analysis.h"

/* The most that the network is shown of a video's frame. */
#define RV_FOOTAGE_PIXELS (896 * 504)

typedef struct {
    const RvRun *run;
    int flow_inputs; /* As rv_fetch_flow() takes them. */
    const RvCheckpoint *leg;
    RvResult *frames;
    /* Those that have been asked for: to the step before, and after. */
    RvImage *flows[RV_LEG_FRAMES + 1][2];
} RvFootage;

/* @footage has only its first three members so far. It is to be cleared even after a failure. */
gboolean rv_footage_read(RvFootage *footage, GError **error);
void rv_footage_clear(RvFootage *footage);

/* Of at most RV_FOOTAGE_PIXELS. */
const RvPicture *rv_footage_picture(const RvFootage *footage, int step);
/* As rv_trusted_flow() gives it, from @step to the next (@direction 1) or the one before (-1).  */
const RvImage *rv_footage_flow(RvFootage *footage, int step, int direction, GError **error);
