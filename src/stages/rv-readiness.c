#include "rv-readiness.h"

#include "rv-shots.h"

RvLayerId rv_find_slow_part(RvPlan *plan)
{
    const RvLayers *layers = rv_layers();
    const RvLayerId candidates[] = {layers->edges, layers->steady, layers->fusion};
    const RvStep *depth = rv_plan_add_at(plan, layers->depth, plan->frame);
    for (gsize i = 0; i < G_N_ELEMENTS(candidates); i++)
        if (rv_step_needs_stage(depth, candidates[i].stage))
            return candidates[i];
    return (RvLayerId){0};
}

gboolean rv_depth_is_ready(RvCache *cache, RvPlan *plan)
{
    const RvLayerId id = rv_find_slow_part(plan);
    return !id.stage || rv_output_is_ready(cache, rv_plan_add_at(plan, id, plan->frame), id.output);
}

gboolean rv_prepare_depth(const RvEvaluator *evaluator, RvPlan *plan, GError **error)
{
    const RvLayerId id = rv_find_slow_part(plan);
    g_autoptr(RvResult) result =
        id.stage ? rv_evaluate_output(evaluator, rv_plan_add_at(plan, id, plan->frame), id.output, error)
                 : NULL;
    return !id.stage || result;
}

gboolean rv_prepare_if_key_frame(const RvEvaluator *evaluator, RvPlan *plan, GError **error)
{
    const RvLayerId marks = rv_layers()->shots_marks;
    g_autoptr(RvResult) shots =
        rv_evaluate_output(evaluator, rv_plan_add_at(plan, marks, plan->frame), marks.output, error);
    if (!shots || !rv_stretch_has(rv_stretch_of(shots), plan->frame, RV_FRAME_KEY) ||
        rv_depth_is_ready(evaluator->cache, plan))
        return shots != NULL;
    g_autoptr(RvResult) steady =
        rv_evaluate(evaluator, rv_plan_add_at(plan, rv_layers()->steady, plan->frame), error);
    return steady != NULL;
}
