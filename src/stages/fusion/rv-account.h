/* How the fusion came to one pixel's depth. */
#pragma once

#include "rv-pipeline.h"
#include "rv-plan.h"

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
} RvTrail;

/* Fills @trails for the cues that take part in @plan, and returns how many there are. */
int rv_find_trails(RvPlan *plan, RvTrail trails[RV_MOST_CUES]);

/* The probability of each level for a cue's @result, at a place in fractions of the picture. */
void rv_cue_posterior(const RvSettings *settings, const RvStage *cue, const RvResult *result, float x,
                      float y, float probability[256]);

/* Leaves @cue out, or lets it back in with the values that @usual, the method's settings, give it. */
void rv_cue_set_muted(RvSettings *settings, const RvSettings *usual, const RvStage *cue, gboolean muted);
gboolean rv_cue_is_muted(const RvSettings *settings, const RvStage *cue);
