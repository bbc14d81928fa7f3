/* Asking a model that leads in place of the built-in head. */
#pragma once

#include "rv-depth-model.h"
#include "rv-prediction.h"
#include "rv-run.h"

/* Its raw answer to @view, which has a size that rv_depth_model_fit() gave. Answers are kept by what the
 * model was shown, so no slider of a later step runs it again. @uncertainty is as for rv_depth_model_run().
 */
RvImage *rv_ask_model(const RvRun *run, const RvDepthModel *model, const RvImage *view, RvImage **uncertainty,
                      GError **error);

/* Such an answer as nearness, at its own size and scale, with whatever is not a number filled in. */
RvImage *rv_answer_as_nearness(const RvImage *answer, gboolean is_distance);

/* Whether @answer agrees with the @nearness of the same picture only when it is read as distance. */
gboolean rv_answer_seems_distance(const RvImage *answer, const RvImage *nearness);

/* What an output of that name holds, if it is an uncertainty. */
RvUncertaintyIs rv_uncertainty_by_name(const char *output);
/* The deviation of the @nearness that rv_answer_as_nearness() has made of @answer. */
RvImage *rv_answer_deviation(const RvPrediction *answer, const RvImage *nearness);
