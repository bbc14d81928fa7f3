#include "rv-evaluation.h"

#include "rv-packed-result.h"
#include "rv-parallel.h"
#include "rv-timings.h"

enum { ALL_OUTPUTS = -1 };

static RvResult *obtain(RvEvaluation *evaluation, const RvStep *step, int output, GError **error);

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

static gboolean is_stored(const RvStep *step, int output)
{
    return output != ALL_OUTPUTS && step->stage->outputs[output].is_stored;
}

/* The key that @result, which holds at least @output, is cached under. */
static RvKey key_for_keeping(RvEvaluation *evaluation, const RvStep *step, int output)
{
    const RvKey key = rv_exact_key(evaluation, step).key;
    return is_stored(step, output) ? rv_key_of_output(key, output) : key;
}

int rv_count_frames_at_once(void)
{
    return CLAMP(rv_parallel_threads() / 2, 2, 6);
}

void rv_evaluation_linger(RvEvaluation *evaluation, const RvStep *step, int output, const RvResult *result,
                          int frames)
{
    g_autoptr(RvResult) needed =
        is_stored(step, output) ? rv_result_pick(result, output) : rv_result_ref(result);
    rv_cache_linger(evaluation->evaluator->cache, key_for_keeping(evaluation, step, output), needed,
                    step->stage, frames + rv_count_frames_at_once() + 2);
}

/* Fills in @inputs, by input. */
static gboolean obtain_inputs(RvEvaluation *evaluation, const RvStep *step, GPtrArray *inputs, GError **error)
{
    for (int i = 0; i < step->stage->n_inputs; i++) {
        const RvInput *declared = &step->stage->inputs[i];
        if (!rv_evaluation_passes_input(evaluation, step, i))
            continue;
        const RvResult *input = inputs->pdata[i] =
            obtain(evaluation, step->inputs[i], declared->from.output, error);
        if (!input)
            return FALSE;
        /* A step of the source's own size lingers itself, and is not made again. */
        if (declared->lingers && evaluation->is_fetching && step->width != step->plan->source->extent.width)
            rv_evaluation_linger(evaluation, step->inputs[i], declared->from.output, input,
                                 declared->lingers);
        /* Making it again would send a decoder back to the start of the film. */
        if (declared->at_start)
            rv_cache_keep(evaluation->evaluator->cache,
                          key_for_keeping(evaluation, step->inputs[i], declared->from.output), input);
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

static RvRun prepare_run(RvEvaluation *evaluation, const RvStep *step, const GPtrArray *inputs)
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
        const RvResult *input = inputs->pdata[i];
        run.inputs[i] = input;
        run.images[i] = input->images[stage->inputs[i].from.output];
        run.pictures[i] = input->pictures[stage->inputs[i].from.output];
        run.result->region = input->region;
    }
    return run;
}

/* With or without a disk, so that a result does not depend on where it came from. A photo has few maps, and
 * they stay exact. */
static void coarsen_stored_outputs(const RvRun *run)
{
    RvImage **images = run->result->images;
    for (int i = 0; i < run->stage->n_outputs && run->source->is_video; i++)
        if (is_stored(run->step, i) && images[i])
            rv_image_replace(&images[i], rv_image_coarsen(images[i], run->stage->outputs[i].kind));
}

static void store_outputs(const RvRun *run, RvKey key)
{
    for (int i = 0; i < run->stage->n_outputs; i++) {
        if (!is_stored(run->step, i) || !run->result->images[i] ||
            rv_cache_has_stored(rv_run_cache(run), rv_key_of_output(key, i)))
            continue;
        g_assert(!run->result->details || run->result->details_type == run->stage->class->details);
        g_autoptr(RvResult) alone = rv_result_pick(run->result, i);
        rv_cache_store(rv_run_cache(run), rv_key_of_output(key, i), alone);
    }
}

static RvResult *run_step(RvEvaluation *evaluation, const RvStep *step, const GPtrArray *inputs,
                          GError **error)
{
    const RvEvaluator *evaluator = evaluation->evaluator;
    if (evaluator->may_run && !evaluation->is_fetching && !evaluator->may_run(step, evaluator->data)) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _("Cancelled"));
        return NULL;
    }
    g_auto(RvTimer) timer = rv_timer_start(step->stage->id);
    g_auto(RvRun) run = prepare_run(evaluation, step, inputs);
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
    coarsen_stored_outputs(&run);
    const RvKey key = rv_exact_key_settle(&run);
    rv_cache_add(evaluator->cache, key, run.result);
    store_outputs(&run, key);
    return rv_result_ref(run.result);
}

static void release(gpointer result)
{
    rv_result_unref(result);
}

static RvResult *hold(RvEvaluation *evaluation, const RvStep *step, RvResult *whole)
{
    if (whole) {
        g_hash_table_insert(evaluation->held, (gpointer)step, rv_result_ref(whole));
        rv_cache_add_alias(evaluation->evaluator->cache, step->key, rv_exact_key(evaluation, step).key);
    }
    return whole;
}

static RvResult *find_cached(RvEvaluation *evaluation, const RvStep *step, int output)
{
    RvCache *cache = evaluation->evaluator->cache;
    const RvExactKey exact = rv_exact_key(evaluation, step);
    RvResult *result = exact.is_known ? hold(evaluation, step, rv_cache_find(cache, exact.key)) : NULL;
    if (result || !exact.is_known || !is_stored(step, output))
        return result;
    const RvKey key = rv_key_of_output(exact.key, output);
    result = rv_cache_find(cache, key);
    if (!result && (result = rv_cache_load(cache, key, step->stage->class->details)))
        rv_cache_add(cache, key, result);
    rv_cache_add_alias(cache, rv_fetched_key(step, output), key);
    return result;
}

static RvResult *make(RvEvaluation *evaluation, const RvStep *step, int output, GError **error)
{
    rv_exact_key_forget_unknown(evaluation);
    RvResult *result = find_cached(evaluation, step, output);
    if (result)
        return result;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(release);
    g_ptr_array_set_size(inputs, step->stage->n_inputs);
    if (!obtain_inputs(evaluation, step, inputs, error) || !rv_exact_key_renew(evaluation, step, error))
        return NULL;
    result = find_cached(evaluation, step, output);
    return result ? result : hold(evaluation, step, run_step(evaluation, step, inputs, error));
}

static RvResult *obtain(RvEvaluation *evaluation, const RvStep *step, int output, GError **error)
{
    const RvResult *held = g_hash_table_lookup(evaluation->held, step);
    RvResult *result = held ? rv_result_ref(held) : find_cached(evaluation, step, output);
    if (result || !rv_cache_claim(evaluation->evaluator->cache, step->key, error))
        return result;
    result = make(evaluation, step, output, error);
    rv_cache_release(evaluation->evaluator->cache, step->key);
    return result;
}

/* What @step is made from is held only until it is done. */
static RvResult *obtain_alone(RvEvaluation *evaluation, const RvStep *step, int output, GError **error)
{
    if (step->absence) {
        g_propagate_error(error, g_error_copy(step->absence));
        return NULL;
    }
    g_auto(RvTimer) timer = rv_timer_start("(scheduling)");
    GHashTable *outer = evaluation->held;
    g_autoptr(GHashTable) held = g_hash_table_new_full(NULL, NULL, NULL, release);
    evaluation->held = held;
    rv_parallel_count_busy(outer == NULL);
    RvResult *result = obtain(evaluation, step, output, error);
    rv_parallel_count_busy(-(outer == NULL));
    evaluation->held = outer;
    return result;
}

RvResult *rv_evaluation_fetch(RvEvaluation *evaluation, const RvStep *step, int output, GError **error)
{
    const gboolean was_fetching = evaluation->is_fetching;
    evaluation->is_fetching = TRUE;
    RvResult *result = obtain_alone(evaluation, step, output, error);
    evaluation->is_fetching = was_fetching;
    return result;
}

RvResult *rv_evaluate_output(const RvEvaluator *evaluator, const RvStep *step, int output, GError **error)
{
    g_autoptr(GHashTable) exact = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    RvEvaluation evaluation = {.evaluator = evaluator, .exact = exact};
    RvResult *result = obtain_alone(&evaluation, step, output, error);
    rv_plan_unref(evaluation.elsewhere);
    return result;
}

RvResult *rv_evaluate(const RvEvaluator *evaluator, const RvStep *step, GError **error)
{
    return rv_evaluate_output(evaluator, step, ALL_OUTPUTS, error);
}

void rv_evaluate_ahead(const RvEvaluator *evaluator, const RvStep *step)
{
    g_autoptr(GHashTable) exact = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    RvEvaluation evaluation = {.evaluator = evaluator, .exact = exact};
    g_autoptr(RvResult) result = obtain_alone(&evaluation, step, ALL_OUTPUTS, NULL);
    if (result)
        rv_evaluation_linger(&evaluation, step, ALL_OUTPUTS, result, 0);
    rv_plan_unref(evaluation.elsewhere);
}

gboolean rv_output_is_ready(RvCache *cache, const RvStep *step, int output)
{
    g_autoptr(GHashTable) exact = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    RvEvaluation evaluation = {.evaluator = &(RvEvaluator){.cache = cache}, .exact = exact};
    const RvExactKey found = rv_exact_key(&evaluation, step);
    rv_plan_unref(evaluation.elsewhere);
    const RvKey alone = rv_key_of_output(found.key, output);
    return found.is_known && (rv_cache_has(cache, found.key) || rv_cache_has(cache, alone) ||
                              rv_cache_has_stored(cache, alone));
}

RvLayer *rv_evaluate_layer(const RvEvaluator *evaluator, RvPlan *plan, RvLayerId id, GError **error)
{
    g_autoptr(RvResult) result = rv_evaluate(evaluator, rv_plan_add(plan, id, RV_FULL_SIZE), error);
    return result ? rv_result_layer(result, id, error) : NULL;
}
