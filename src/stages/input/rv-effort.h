/* How much work the cues may do. */
#pragma once

#include "rv-plan.h"

/* The values of working.effort. */
typedef enum { RV_EFFORT_DRAFT, RV_EFFORT_STANDARD, RV_EFFORT_BEST } RvEffort;

/* The constrain() of "working". Each effort is the same pipeline, with its settings held within limits. */
void rv_effort_constrain(const RvStage *working, const RvSource *source, RvSettings *settings);

/* For a stage that reads the working picture from this step, and so has the effort in its key. */
gboolean rv_effort_is_draft(const RvStep *working);
gboolean rv_effort_is_best(const RvStep *working);

/* Fails with RV_ERROR_ABSENT unless it is the best. */
gboolean rv_check_best_effort(const RvStep *working, GError **error);
