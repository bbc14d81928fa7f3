#include "rv-evaluate.h"

typedef struct {
    const RvEvaluator *evaluator;
    const RvPlan *plan;
    GHashTable *held; /* Results by step, so that one that the cache drops is still made only once. */
} Evaluation;

static const RvResult *obtain(Evaluation *evaluation, const RvStep *step, GError **error);

static gboolean gather_inputs(Evaluation *evaluation, const RvStep *step, RvRun *run, GError **error)
{
    gboolean first = TRUE;
    for (int i = 0; i < RV_MOST_PORTS; i++) {
        if (!step->inputs[i])
            continue;
        const RvResult *input = obtain(evaluation, step->inputs[i], error);
        if (!input)
            return FALSE;
        run->inputs[i] = input;
        run->images[i] = input->images[step->input_outputs[i]];
        run->pictures[i] = input->pictures[step->input_outputs[i]];
        if (first)
            run->result->region = input->region;
        first = FALSE;
    }
    return TRUE;
}

static RvResult *run_step(Evaluation *evaluation, const RvStep *step, GError **error)
{
    const RvEvaluator *evaluator = evaluation->evaluator;
    g_autoptr(RvResult) result = rv_result_new();
    RvRun run = {
        .parameters = rv_settings_of(evaluation->plan->settings, step->stage),
        .source = evaluation->plan->source,
        .frame = step->frame,
        .output = step->output,
        .width = step->width,
        .height = step->height,
        .progress = &evaluator->progress,
        .result = result,
    };
    if (!gather_inputs(evaluation, step, &run, error))
        return NULL;
    if (evaluator->may_run && !evaluator->may_run(step, evaluator->data)) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _("Cancelled"));
        return NULL;
    }
    const gint64 start = g_get_monotonic_time();
    g_autoptr(GError) failure = NULL;
    const gboolean done = rv_check_not_cancelled(NULL) && step->stage->run(&run, &failure);
    /* A cancelled run may have skipped rows, whatever it returned. */
    if (!rv_check_not_cancelled(error))
        return NULL;
    if (!done) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    result->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;

    rv_cache_add(evaluator->cache, step->key, result);
    return g_steal_pointer(&result);
}

static const RvResult *obtain(Evaluation *evaluation, const RvStep *step, GError **error)
{
    RvResult *result = g_hash_table_lookup(evaluation->held, step);
    if (result)
        return result;
    result = rv_cache_find(evaluation->evaluator->cache, step->key);
    if (!result)
        result = run_step(evaluation, step, error);
    if (result)
        g_hash_table_insert(evaluation->held, (gpointer)step, result);
    return result;
}

static void release(gpointer result)
{
    rv_result_unref(result);
}

RvResult *rv_evaluate(const RvEvaluator *evaluator, const RvPlan *plan, const RvStep *step, GError **error)
{
    if (step->absence) {
        g_propagate_error(error, g_error_copy(step->absence));
        return NULL;
    }
    g_autoptr(GHashTable) held = g_hash_table_new_full(NULL, NULL, NULL, release);
    const RvResult *result = obtain(&(Evaluation){evaluator, plan, held}, step, error);
    return result ? rv_result_ref(result) : NULL;
}

RvLayer *rv_evaluate_layer(const RvEvaluator *evaluator, RvPlan *plan, RvLayerId id, GError **error)
{
    g_autoptr(RvResult) result = rv_evaluate(evaluator, plan, rv_plan_add(plan, id, RV_FULL_SIZE), error);
    return result ? rv_result_layer(result, id, error) : NULL;
}
