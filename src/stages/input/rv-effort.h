/* How much work the cues may do. */
#pragma once

#include "rv-plan.h"

/* For a stage that reads the working picture from this step, and so has the effort in its key. */
gboolean rv_effort_is_best(const RvStep *working);

/* The same, failing with RV_ERROR_ABSENT if it is not. */
gboolean rv_check_best_effort(const RvStep *working, GError **error);
