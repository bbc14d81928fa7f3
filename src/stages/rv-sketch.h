/* A quick stand-in for a result that takes seconds. */
#pragma once

#include "rv-cache.h"
#include "rv-pipeline.h"
#include "rv-plan.h"

/* While the cache holds @key, those frames are quick to show. */
typedef struct {
    RvKey key;
    int first, last;
} RvReadiness;

/* What making @step has left in the cache. */
RvReadiness rv_readiness_of(const RvStep *step);

/* A step of @plan's sketch that roughly shows what @step will, or NULL if @step is quick itself with what
 * @cache holds, or has no stand-in. */
const RvStep *rv_sketch_step(RvPlan *plan, const RvStep *step, RvLayerId layer, double pixels,
                             RvCache *cache);
