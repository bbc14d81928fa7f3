#include "rv-evaluate.h"

struct RvEvaluation {
    const RvEvaluator *evaluator;
    GHashTable *held;  /* Results by step, so that one that the cache drops is still made only once. */
    RvPlan *elsewhere; /* The steps of other frames that runs have asked for. */
};

static const RvResult *obtain(RvEvaluation *evaluation, const RvStep *step, GError **error);

static gboolean gather_inputs(RvEvaluation *evaluation, const RvStep *step, RvRun *run, GError **error)
{
    gboolean first = TRUE;
    for (int i = 0; i < RV_MOST_PORTS; i++) {
        if (!step->inputs[i] || step->stage->inputs[i].roams)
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

static RvResult *run_step(RvEvaluation *evaluation, const RvStep *step, GError **error)
{
    const RvEvaluator *evaluator = evaluation->evaluator;
    g_autoptr(RvResult) result = rv_result_new();
    RvRun run = {
        .parameters = rv_settings_of(step->plan->settings, step->stage),
        .source = step->plan->source,
        .present = step->present,
        .evaluation = evaluation,
        .step = step,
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

static const RvResult *obtain(RvEvaluation *evaluation, const RvStep *step, GError **error)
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

RvResult *rv_evaluate(const RvEvaluator *evaluator, const RvStep *step, GError **error)
{
    if (step->absence) {
        g_propagate_error(error, g_error_copy(step->absence));
        return NULL;
    }
    g_autoptr(GHashTable) held = g_hash_table_new_full(NULL, NULL, NULL, release);
    RvEvaluation evaluation = {evaluator, held};
    const RvResult *result = obtain(&evaluation, step, error);
    rv_plan_unref(evaluation.elsewhere);
    return result ? rv_result_ref(result) : NULL;
}

RvResult *rv_run_recall(const RvRun *run, RvKey key)
{
    return rv_cache_find(run->evaluation->evaluator->cache, key);
}

void rv_run_remember(const RvRun *run, RvKey key, const RvResult *result)
{
    rv_cache_keep(run->evaluation->evaluator->cache, key, result);
}

static RvResult *only_output(const RvResult *result, int output)
{
    RvResult *part = rv_result_new();
    part->images[output] = rv_image_ref(result->images[output]);
    part->region = result->region;
    return part;
}

RvKey rv_fetched_key(const RvStep *step, int output)
{
    RvKey key = step->key;
    rv_key_add_number(&key, output);
    return key;
}

/* Another run may want a second output of this step much later, when its whole result has left the cache. */
static void keep_what_others_fetch(const RvRun *run, const RvStep *step, const RvResult *result, int fetched)
{
    for (RvPipeline stage = rv_settings_pipeline(step->plan->settings); *stage; stage++) {
        for (const RvInput *input = (*stage)->inputs; input && input->layer; input++) {
            const RvLayerId id = rv_pipeline_find_layer((const RvStage *[]){step->stage, NULL}, input->layer);
            if (!input->roams || !id.stage || id.output == fetched || !result->images[id.output])
                continue;
            g_autoptr(RvResult) part = only_output(result, id.output);
            rv_run_remember(run, rv_fetched_key(step, id.output), part);
        }
    }
}

RvResult *rv_run_fetch(const RvRun *run, int input, int frame, GError **error)
{
    RvEvaluation *evaluation = run->evaluation;
    if (!evaluation->elsewhere)
        evaluation->elsewhere = rv_plan_new(run->step->plan->settings, run->source, frame);
    const RvLayerId id = {run->step->inputs[input]->stage, run->step->input_outputs[input]};
    const RvStep *step = rv_plan_add_at(evaluation->elsewhere, id, frame);
    const RvKey key = rv_fetched_key(step, id.output);
    RvResult *kept = rv_run_recall(run, key);
    if (kept)
        return kept;
    /* To whoever watches, all this is part of the asking run. */
    const RvEvaluator unwatched = {evaluation->evaluator->cache, evaluation->evaluator->progress};
    g_autoptr(RvResult) result = rv_evaluate(&unwatched, step, error);
    if (!result)
        return NULL;
    if (!result->details)
        keep_what_others_fetch(run, step, result, id.output);
    kept = result->details ? rv_result_ref(result) : only_output(result, id.output);
    rv_run_remember(run, key, kept);
    return kept;
}

RvImage *rv_run_fetch_image(const RvRun *run, int input, int frame, GError **error)
{
    g_autoptr(RvResult) result = rv_run_fetch(run, input, frame, error);
    return result ? rv_image_ref(result->images[run->step->input_outputs[input]]) : NULL;
}

RvLayer *rv_evaluate_layer(const RvEvaluator *evaluator, RvPlan *plan, RvLayerId id, GError **error)
{
    g_autoptr(RvResult) result = rv_evaluate(evaluator, rv_plan_add(plan, id, RV_FULL_SIZE), error);
    return result ? rv_result_layer(result, id, error) : NULL;
}
