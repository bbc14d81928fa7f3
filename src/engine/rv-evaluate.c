#include "rv-evaluation.h"

static const RvResult *obtain(RvEvaluation *evaluation, const RvStep *step, GError **error);

const RvStep *rv_evaluation_plan_input(RvEvaluation *evaluation, const RvStep *reader, int input, int frame)
{
    if (!evaluation->elsewhere)
        evaluation->elsewhere = rv_plan_new(reader->plan->settings, reader->plan->source, frame);
    return rv_plan_add_input(evaluation->elsewhere, reader, input, frame);
}

RvRun rv_evaluation_start_run(RvEvaluation *evaluation, const RvStep *step)
{
    return (RvRun){.stage = step->stage,
                   .parameters = rv_settings_of(step->plan->settings, step->stage),
                   .source = step->plan->source,
                   .frame = step->frame,
                   .output = step->output,
                   .width = step->width,
                   .height = step->height,
                   .progress = &evaluation->evaluator->progress,
                   .step = step,
                   .evaluation = evaluation};
}

static gboolean obtain_inputs(RvEvaluation *evaluation, const RvStep *step, GError **error)
{
    for (int i = 0; i < step->stage->n_inputs; i++) {
        if (!rv_evaluation_passes_input(evaluation, step, i))
            continue;
        const RvResult *input = obtain(evaluation, step->inputs[i], error);
        if (!input)
            return FALSE;
        if (step->stage->inputs[i].lingers && evaluation->is_fetching)
            rv_cache_linger(evaluation->evaluator->cache, rv_exact_key(evaluation, step->inputs[i]).key,
                            input);
        /* Making it again would send a decoder back to the start of the film. */
        if (step->stage->inputs[i].at_start)
            rv_cache_keep(evaluation->evaluator->cache, rv_exact_key(evaluation, step->inputs[i]).key, input);
    }
    return TRUE;
}

static void clear_run(RvRun *run)
{
    g_free(run->inputs);
    g_free(run->images);
    g_free(run->pictures);
    g_array_unref(run->fetches);
    rv_result_unref(run->result);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvRun, clear_run)

static RvRun prepare_run(RvEvaluation *evaluation, const RvStep *step)
{
    const RvStage *stage = step->stage;
    RvRun run = rv_evaluation_start_run(evaluation, step);
    run.inputs = g_new0(const RvResult *, stage->n_inputs);
    run.images = g_new0(const RvImage *, stage->n_inputs);
    run.pictures = g_new0(const RvPicture *, stage->n_inputs);
    run.fetches = g_array_new(FALSE, FALSE, sizeof(RvFetch));
    run.result = rv_result_new(stage->n_outputs);
    /* Backwards, so that the region that stays is the first input's. */
    for (int i = stage->n_inputs; i-- > 0;) {
        if (!rv_evaluation_passes_input(evaluation, step, i))
            continue;
        const RvResult *input = g_hash_table_lookup(evaluation->held, step->inputs[i]);
        run.inputs[i] = input;
        run.images[i] = input->images[stage->inputs[i].from.output];
        run.pictures[i] = input->pictures[stage->inputs[i].from.output];
        run.result->region = input->region;
    }
    return run;
}

static RvResult *run_step(RvEvaluation *evaluation, const RvStep *step, GError **error)
{
    const RvEvaluator *evaluator = evaluation->evaluator;
    if (evaluator->may_run && !evaluation->is_fetching && !evaluator->may_run(step, evaluator->data)) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _("Cancelled"));
        return NULL;
    }
    g_auto(RvRun) run = prepare_run(evaluation, step);
    const gint64 start = g_get_monotonic_time();
    g_autoptr(GError) failure = NULL;
    const gboolean done = rv_check_not_cancelled(NULL) && step->stage->class->run(&run, &failure);
    /* A cancelled run may have skipped rows, whatever it returned. */
    if (!rv_check_not_cancelled(error))
        return NULL;
    if (!done) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    run.result->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    rv_cache_add(evaluator->cache, rv_exact_key_settle(&run), run.result);
    return rv_result_ref(run.result);
}

static RvResult *find_cached(RvEvaluation *evaluation, const RvStep *step)
{
    const RvExactKey exact = rv_exact_key(evaluation, step);
    return exact.is_known ? rv_cache_find(evaluation->evaluator->cache, exact.key) : NULL;
}

static RvResult *make(RvEvaluation *evaluation, const RvStep *step, GError **error)
{
    if (!obtain_inputs(evaluation, step, error) || !rv_exact_key_renew(evaluation, step, error))
        return NULL;
    RvResult *result = find_cached(evaluation, step);
    return result ? result : run_step(evaluation, step, error);
}

static const RvResult *obtain(RvEvaluation *evaluation, const RvStep *step, GError **error)
{
    RvResult *result = g_hash_table_lookup(evaluation->held, step);
    if (result)
        return result;
    result = find_cached(evaluation, step);
    if (!result)
        result = make(evaluation, step, error);
    if (!result)
        return NULL;
    g_hash_table_insert(evaluation->held, (gpointer)step, result);
    rv_cache_add_alias(evaluation->evaluator->cache, step->key, rv_exact_key(evaluation, step).key);
    return result;
}

static void release(gpointer result)
{
    rv_result_unref(result);
}

/* What @step is made from is held only until it is done. */
static RvResult *obtain_alone(RvEvaluation *evaluation, const RvStep *step, GError **error)
{
    if (step->absence) {
        g_propagate_error(error, g_error_copy(step->absence));
        return NULL;
    }
    GHashTable *outer = evaluation->held;
    g_autoptr(GHashTable) held = g_hash_table_new_full(NULL, NULL, NULL, release);
    evaluation->held = held;
    const RvResult *result = obtain(evaluation, step, error);
    evaluation->held = outer;
    return result ? rv_result_ref(result) : NULL;
}

RvResult *rv_evaluation_fetch(RvEvaluation *evaluation, const RvStep *step, GError **error)
{
    const gboolean was_fetching = evaluation->is_fetching;
    evaluation->is_fetching = TRUE;
    RvResult *result = obtain_alone(evaluation, step, error);
    evaluation->is_fetching = was_fetching;
    return result;
}

RvResult *rv_evaluate(const RvEvaluator *evaluator, const RvStep *step, GError **error)
{
    g_autoptr(GHashTable) exact = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    RvEvaluation evaluation = {.evaluator = evaluator, .exact = exact};
    RvResult *result = obtain_alone(&evaluation, step, error);
    rv_plan_unref(evaluation.elsewhere);
    return result;
}

RvLayer *rv_evaluate_layer(const RvEvaluator *evaluator, RvPlan *plan, RvLayerId id, GError **error)
{
    g_autoptr(RvResult) result = rv_evaluate(evaluator, rv_plan_add(plan, id, RV_FULL_SIZE), error);
    return result ? rv_result_layer(result, id, error) : NULL;
}
