/* Carrying out a plan: each step comes from the cache or is run, inputs first. */
#pragma once

#include "rv-evaluator.h"

/* Stops when the calling thread's current GCancellable fires. Only finished runs are cached. */
RvResult *rv_evaluate(const RvEvaluator *evaluator, const RvStep *step, GError **error);

/* The same for a caller that needs only @output, which may then come from the disk. */
RvResult *rv_evaluate_output(const RvEvaluator *evaluator, const RvStep *step, int output, GError **error);

/* Whether asking for @output would run nothing. It may have to follow edits to tell, so it is not for the
 * main thread. */
gboolean rv_output_is_ready(const RvEvaluator *evaluator, const RvStep *step, int output);

/* The alias under which the cache has an output that a run has fetched from another frame. */
RvKey rv_fetched_key(const RvStep *step, int output);

/* Plans and evaluates one layer at full size. */
RvLayer *rv_evaluate_layer(const RvEvaluator *evaluator, RvPlan *plan, RvLayerId id, GError **error);
