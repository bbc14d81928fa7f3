/* How much work the cues may do. */
#pragma once

#include "rv-plan.h"

/* The values of working.effort. */
typedef enum { RV_EFFORT_DRAFT, RV_EFFORT_STANDARD, RV_EFFORT_BEST } RvEffort;

/* The constrain() of "working". A draft is the same pipeline with cheaper settings. */
void rv_effort_constrain(const RvStage *working, const RvSource *source, RvSettings *settings);

/* For a stage that reads the working picture from this step, and so has the effort in its key. */
gboolean rv_effort_is_best(const RvStep *working);

/* The same, failing with RV_ERROR_ABSENT if it is not. */
gboolean rv_check_best_effort(const RvStep *working, GError **error);
