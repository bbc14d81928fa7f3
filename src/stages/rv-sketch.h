/* Quick stand-ins for results that take long. */
#pragma once

#include "rv-pipeline.h"
#include "rv-plan.h"

/* A step of @plan's sketch that roughly shows what @step will, or NULL if @step is quick itself with what
 * @cache holds in memory, or has no stand-in. */
const RvStep *rv_sketch_step(RvPlan *plan, const RvStep *step, RvLayerId layer, double pixels,
                             RvCache *cache);

/* The same as @step but with a plain fill, or @step itself if it needs no plate that has yet to be made. */
const RvStep *rv_step_without_plate(RvPlan *plan, const RvStep *step, RvLayerId layer, RvCache *cache);
