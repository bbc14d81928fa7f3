/* Following an object through one leg of a shot. The network looks only where the flow cannot carry the mask,
 * and now and then to check. */
#pragma once

#include "rv-analysis.h"
#include "rv-sighting.h"

typedef struct {
    float agreement; /* Masks carried from both sides must overlap this much, or the network looks between. */
    int closest;     /* It never looks at frames that are fewer than this apart, but for the ends of legs. */
} RvTrackingOptions;

typedef struct {
    RvCheckpoint leg;
    int unchecked;                      /* How many legs in a row have ended without a look. */
    float uncertainties[RV_LEG_FRAMES]; /* These two are by frame, from the one after the leg's start. */
    RvPackedMask masks[RV_LEG_FRAMES];
    RvResult *latest; /* The last sighting so far that is fit to be remembered, or NULL. */
} RvLeg;

extern const RvDetailsType rv_leg_type;

/* Fills in all of @leg but its first member. The track starts from the sighting @anchor, and @previous is
 * NULL in its first leg. @root is the object's first sighting in the shot, which may be the same. @flows is
 * as rv_fetch_flow() takes it. */
gboolean rv_leg_follow(const RvRun *run, int flows, const RvTrackingOptions *options, const RvResult *anchor,
                       const RvResult *root, const RvLeg *previous, RvLeg *leg, GError **error);
