/* What the stages that gather the cues share.
 *
 * A cue is a stage with the outputs "nearness" and "variance". If it also has "posterior", it passes through
 * noise suppression on its way to the fusion. */
#pragma once

#include "rv-plan.h"

/* The values of fusion.rule. */
typedef enum { RV_RULE_RELIABILITY, RV_RULE_EQUAL, RV_RULE_CALIBRATED } RvRule;

/* The one switch of a cue: its weight is above 0, and a calibrated fusion has an error for it. There, a
 * weight of 0 for the first cue of a family leaves out all of it. */
gboolean rv_cue_is_on(const RvSettings *settings, const RvStage *cue);

/* Turns it alone off, or on with the weight that @method_values give it. */
void rv_cue_set_on(RvSettings *settings, const RvSettings *method_values, const RvStage *cue, gboolean is_on);

/* Whether it has that output. */
gboolean rv_cue_has_posterior(const RvStage *cue);

/* Whether it is a pass of the network that had no reason to run, and only repeats the first. */
gboolean rv_cue_was_skipped(const RvStage *cue, const RvImage *variance);

/* A cue's group of inputs to the fusion: a nearness, and after it a variance, for each rule to choose from.
 */
enum { RV_VOTE_OWN = 0, RV_VOTE_SUPPRESSED = 2, RV_VOTE_CALIBRATED = 4, RV_VOTE_INPUTS = 6 };

/* Adds that group to @stage. Each input is like @model. */
void rv_stage_add_vote(RvStage *stage, const RvStage *cue, RvInput model);

/* Given the steps of such a group, the place in it of the pair that counts, or -1. */
int rv_find_vote(const RvStep *const *group);

/* Turns off the classical cues that a running network outweighs, unless the user has changed their trust. */
void rv_spare_weak_cues(RvSettings *settings);
