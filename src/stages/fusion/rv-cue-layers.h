/* How the fusion came to one pixel's depth. */
#pragma once

#include "rv-cues.h"
#include "rv-pipeline.h"

/* The layers through which one cue reaches the fusion. The stage is NULL for those that it lacks. */
typedef enum {
    RV_TERM_MEASUREMENT,
    RV_TERM_ESTIMATE,
    RV_TERM_PV,
    RV_TERM_SV,
    RV_TERM_VOTE,
    RV_TERM_VARIANCE,
    RV_TERM_WEIGHT,
    RV_N_TERMS
} RvTerm;

typedef struct {
    const RvStage *cue;
    RvLayerId layers[RV_N_TERMS];
} RvCueLayers;

/* One for each cue that takes part in @plan. @count receives how many there are. */
RvCueLayers *rv_find_cue_layers(RvPlan *plan, int *count);

/* The probability of each level for a cue's @result, at a place in fractions of the picture. */
void rv_cue_posterior(const RvSettings *settings, const RvStage *cue, const RvResult *result, float x,
                      float y, float probability[256]);
