#include "rv-evaluate.h"

#include "rv-evaluation.h"

#include "rv-packed-result.h"
#include "rv-parallel.h"
#include "rv-timings.h"

enum { ALL_OUTPUTS = -1 };

static RvResult *obtain(RvEvaluation *evaluation, const RvStep *step, int output, GError **error);

const RvStep *rv_evaluation_plan_input(RvEvaluation *evaluation, const RvStep *reader, int input, int frame)
{
    RvElsewhere *elsewhere = evaluation->elsewhere;
    if (!elsewhere->plan) {
        elsewhere->plan = rv_plan_new(reader->plan->settings, reader->plan->source, frame);
        elsewhere->exact = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    }
    return rv_plan_add_input(elsewhere->plan, reader, input, frame);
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

static RvResult *find(const RvEvaluation *evaluation, RvKey key)
{
    const RvEvaluator *evaluator = evaluation->evaluator;
    RvResult *result = evaluator->visit ? rv_result_ring_find(evaluator->visit->ring, key) : NULL;
    return result ? result : rv_cache_find(evaluator->cache, key);
}

void rv_evaluation_store(const RvEvaluation *evaluation, const RvSource *source, int frame, RvKey key,
                         const RvResult *result)
{
    const RvEvaluator *evaluator = evaluation->evaluator;
    const RvDiskPlace place = rv_place_on_disk(source, frame, key);
    if (!rv_cache_has_stored(evaluator->cache, place))
        rv_cache_store(evaluator->cache, place, result, evaluator->visit ? evaluator->visit->disk_use : NULL);
}

void rv_evaluation_keep(RvEvaluation *evaluation, const RvStep *step, int output, const RvResult *result,
                        int least_lag)
{
    const RvVisit *visit = evaluation->evaluator->visit;
    const RvLifetime lifetime = rv_lifetime_of(visit->lifetimes, step);
    const RvKey key = rv_exact_key(evaluation, step).key;
    if (output == ALL_OUTPUTS || ((result->details || lifetime.is_wanted) && !is_stored(step, output))) {
        rv_visit_keep(visit, step, key, result, least_lag);
        return;
    }
    for (int i = 0; i < result->n_outputs; i++) {
        const gboolean is_read =
            lifetime.late_outputs ? (lifetime.late_outputs & rv_output_bit(i)) != 0 : i == output;
        if (!is_read || (i != output && !result->images[i] && !result->pictures[i]))
            continue;
        g_autoptr(RvResult) part = rv_result_pick(result, i);
        rv_visit_keep(visit, step, rv_key_of_output(key, i), part, least_lag);
    }
}

static void keep_if_read_later(RvEvaluation *evaluation, const RvStep *step, int output,
                               const RvResult *result)
{
    const RvVisit *visit = evaluation->evaluator->visit;
    if (visit && rv_lifetime_is_long(rv_lifetime_of(visit->lifetimes, step)))
        rv_evaluation_keep(evaluation, step, output, result, 0);
}

/* Fills in @inputs, by input. */
static gboolean obtain_inputs(RvEvaluation *evaluation, const RvStep *step, GPtrArray *inputs, GError **error)
{
    for (int i = 0; i < step->stage->n_inputs; i++) {
        const int output = step->stage->inputs[i].from.output;
        if (!rv_evaluation_passes_input(evaluation, step, i))
            continue;
        inputs->pdata[i] = obtain(evaluation, step->inputs[i], output, error);
        if (!inputs->pdata[i])
            return FALSE;
        keep_if_read_later(evaluation, step->inputs[i], output, inputs->pdata[i]);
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
    if (run->evaluation->evaluator->stores_only_target && run->evaluation->is_fetching)
        return;
    for (int i = 0; i < run->stage->n_outputs; i++) {
        if (!is_stored(run->step, i) || !run->result->images[i])
            continue;
        g_assert(!run->result->details || run->result->details_type == run->stage->class->details);
        g_autoptr(RvResult) alone = rv_result_pick(run->result, i);
        rv_evaluation_store(run->evaluation, run->source, run->frame, rv_key_of_output(key, i), alone);
    }
}

static gboolean has_stored_output(const RvStep *step)
{
    for (int i = 0; i < step->stage->n_outputs; i++)
        if (is_stored(step, i))
            return TRUE;
    return FALSE;
}

/* A stream keeps what its windows will read, and the rest's memory is best used again at once. It cannot know
 * what is fetched from outside any window, or which output of a stored step is asked for next. */
static void leave_in_cache(const RvEvaluation *evaluation, const RvStep *step, RvKey key,
                           const RvResult *result)
{
    const RvEvaluator *evaluator = evaluation->evaluator;
    const RvVisit *visit = evaluator->visit;
    if (!visit || evaluation->is_outside_windows)
        rv_cache_add(evaluator->cache, key, result);
    else if (has_stored_output(step))
        rv_cache_add_briefly(evaluator->cache, key, result);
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
    leave_in_cache(evaluation, step, key, run.result);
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
    RvResult *result = exact.is_known ? hold(evaluation, step, find(evaluation, exact.key)) : NULL;
    if (result || !exact.is_known || output == ALL_OUTPUTS)
        return result;
    const RvKey key = rv_key_of_output(exact.key, output);
    if (!is_stored(step, output))
        return evaluation->evaluator->visit ? find(evaluation, key) : NULL;
    const RvDiskPlace place = rv_place_on_disk(step->plan->source, step->frame, key);
    result = find(evaluation, key);
    if (!result && (result = rv_cache_load(cache, place, step->stage->class->details)))
        leave_in_cache(evaluation, step, key, result);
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
    /* Before the claim ends, so that whoever waits for it finds it. */
    if (result)
        keep_if_read_later(evaluation, step, output, result);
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
    rv_parallel_count_busy(1);
    RvResult *result = obtain(evaluation, step, output, error);
    rv_parallel_count_busy(-1);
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

static void start_evaluation(RvEvaluation *evaluation, const RvEvaluator *evaluator, const RvPlan *plan)
{
    RvElsewhere *elsewhere = evaluator->visit ? &evaluator->visit->elsewhere : &evaluation->own_elsewhere;
    *evaluation = (RvEvaluation){.evaluator = evaluator,
                                 .elsewhere = elsewhere,
                                 .exact = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                 .unknown = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    if (elsewhere->plan && !rv_settings_equal(elsewhere->plan->settings, plan->settings))
        rv_elsewhere_clear(elsewhere);
}

static void end_evaluation(RvEvaluation *evaluation)
{
    g_hash_table_unref(evaluation->exact);
    g_hash_table_unref(evaluation->unknown);
    rv_elsewhere_clear(&evaluation->own_elsewhere);
}

RvResult *rv_evaluate_output(const RvEvaluator *evaluator, const RvStep *step, int output, GError **error)
{
    RvEvaluation evaluation;
    start_evaluation(&evaluation, evaluator, step->plan);
    RvResult *result = obtain_alone(&evaluation, step, output, error);
    if (result)
        keep_if_read_later(&evaluation, step, output, result);
    end_evaluation(&evaluation);
    return result;
}

RvResult *rv_evaluate(const RvEvaluator *evaluator, const RvStep *step, GError **error)
{
    return rv_evaluate_output(evaluator, step, ALL_OUTPUTS, error);
}

gboolean rv_output_is_ready(const RvEvaluator *evaluator, const RvStep *step, int output)
{
    RvEvaluation evaluation;
    start_evaluation(&evaluation, evaluator, step->plan);
    const RvExactKey found = rv_exact_key(&evaluation, step);
    end_evaluation(&evaluation);
    if (!found.is_known)
        return FALSE;
    const RvKey alone = rv_key_of_output(found.key, output);
    return rv_cache_has(evaluator->cache, found.key) || rv_cache_has(evaluator->cache, alone) ||
           rv_cache_has_stored(evaluator->cache, rv_place_on_disk(step->plan->source, step->frame, alone));
}

RvLayer *rv_evaluate_layer(const RvEvaluator *evaluator, RvPlan *plan, RvLayerId id, GError **error)
{
    g_autoptr(RvResult) result = rv_evaluate(evaluator, rv_plan_add(plan, id, RV_FULL_SIZE), error);
    return result ? rv_result_layer(result, id, error) : NULL;
}
