#include "rv-readiness.h"

#include "rv-lifetimes.h"
#include "rv-output-details.h"
#include "rv-shots.h"

RvLayerId rv_find_slow_part(RvPlan *plan)
{
    return rv_depth_find_estimate(rv_plan_add_at(plan, rv_layers()->depth, plan->frame));
}

gboolean rv_depth_is_ready(const RvEvaluator *evaluator, RvPlan *plan, int frame)
{
    const RvLayerId id = rv_find_slow_part(plan);
    return !id.stage || rv_output_is_ready(evaluator, rv_plan_add_at(plan, id, frame), id.output);
}

int rv_key_frame_lead(const RvPlan *plan)
{
    g_autoptr(RvLifetimes) lifetimes = rv_lifetimes_new(plan, 1);
    const RvStep cues = {.stage = rv_layers()->fusion.stage, .output = -1};
    const RvStep key_frame = {.stage = rv_layers()->settled.stage, .output = -1};
    if (rv_lifetime_of(lifetimes, &key_frame).most_lead <= 0)
        return -1;
    /* The windows allow for the longest gaps between key frames, and those leave the cues time enough. */
    return rv_lifetime_of(lifetimes, &cues).least_lead / 2;
}

void rv_scout_key_frame(const RvEvaluator *evaluator, RvPlan *plan)
{
    const RvLayerId marks = rv_layers()->shots_marks;
    g_autoptr(RvResult) shots =
        rv_evaluate_output(evaluator, rv_plan_add_at(plan, marks, plan->frame), marks.output, NULL);
    if (!shots || !rv_stretch_has(rv_stretch_of(shots), plan->frame, RV_FRAME_KEY))
        return;
    const RvStep *settled = rv_plan_add_at(plan, rv_layers()->settled, plan->frame);
    if (rv_output_is_ready(evaluator, settled, 0) || rv_depth_is_ready(evaluator, plan, plan->frame))
        return;
    const RvLayerId fused = rv_layers()->fusion;
    rv_result_unref(
        rv_evaluate_output(evaluator, rv_plan_add_at(plan, fused, plan->frame), fused.output, NULL));
}
