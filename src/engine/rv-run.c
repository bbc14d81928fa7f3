#include "rv-run.h"

#include "rv-evaluate.h"
#include "rv-evaluation.h"

RvKey rv_fetched_key(const RvStep *step, int output)
{
    return rv_key_of_output(step->key, output);
}

gboolean rv_run_can_fetch(const RvRun *run, int input)
{
    return input < run->stage->n_inputs && run->stage->inputs[input].any_frame && run->step->inputs[input];
}

/* A stream knows for how long. The cache does not, so it gets no more than that output. */
static void keep_output(const RvRun *run, const RvStep *step, int output, const RvResult *result, int lag)
{
    if (run->evaluation->evaluator->visit) {
        rv_evaluation_keep(run->evaluation, step, output, result, lag);
        return;
    }
    const gboolean is_whole = result->details && !step->stage->outputs[output].is_stored;
    g_autoptr(RvResult) kept = is_whole ? rv_result_ref(result) : rv_result_pick(result, output);
    rv_cache_keep(rv_run_cache(run), rv_key_of_output(rv_exact_key(run->evaluation, step).key, output), kept);
}

/* Another run may want a second output of this step much later, when its whole result has left the cache. */
static void keep_what_others_fetch(const RvRun *run, const RvStep *step, int fetched, const RvResult *result)
{
    for (RvPipeline stage = rv_settings_pipeline(step->plan->settings); *stage; stage++) {
        for (int i = 0; i < (*stage)->n_inputs; i++) {
            const RvInput *input = &(*stage)->inputs[i];
            const int output = input->from.output;
            if (input->any_frame && input->from.stage == step->stage && output != fetched &&
                (result->images[output] || result->pictures[output]))
                keep_output(run, step, output, result, 0);
        }
    }
}

static RvResult *fetch_in_window(const RvRun *run, const RvStep *step, int output, int lag, GError **error)
{
    const RvExactKey expected = rv_exact_key(run->evaluation, step);
    const RvKey key = rv_key_of_output(expected.key, output);
    RvResult *kept = expected.is_known && !run->evaluation->evaluator->visit
                         ? rv_cache_find(rv_run_cache(run), key)
                         : NULL;
    if (kept)
        return kept;
    g_autoptr(RvResult) result = rv_evaluation_fetch(run->evaluation, step, output, error);
    if (!result)
        return NULL;
    if (!result->details && step->output < 0 && !run->evaluation->evaluator->visit)
        keep_what_others_fetch(run, step, output, result);
    keep_output(run, step, output, result, lag);
    return g_steal_pointer(&result);
}

static RvResult *fetch_from_anywhere(const RvRun *run, const RvStep *step, int output, GError **error)
{
    RvEvaluation *evaluation = run->evaluation;
    const gboolean was_outside = evaluation->is_outside_windows;
    evaluation->is_outside_windows = TRUE;
    RvResult *result = rv_evaluation_fetch(evaluation, step, output, error);
    evaluation->is_outside_windows = was_outside;
    return result;
}

RvResult *rv_run_fetch(const RvRun *run, int input, int frame, GError **error)
{
    g_assert(rv_run_can_fetch(run, input));
    const int output = run->stage->inputs[input].from.output;
    const RvStep *step = rv_evaluation_plan_input(run->evaluation, run->step, input, frame);
    const RvFrameWindow window = run->step->windows[input];
    const int lag = run->stage->inputs[input].is_sparse ? MAX(window.before, window.after) : 0;
    RvResult *result = window.before + window.after > 0 ? fetch_in_window(run, step, output, lag, error)
                                                        : fetch_from_anywhere(run, step, output, error);
    if (!result)
        return NULL;
    rv_cache_add_alias(rv_run_cache(run), rv_fetched_key(step, output),
                       rv_key_of_output(rv_exact_key(run->evaluation, step).key, output));
    if (run->fetches)
        g_array_append_vals(run->fetches, &(RvFetch){.input = input, .frame = step->frame}, 1);
    return result;
}

RvImage *rv_run_fetch_image(const RvRun *run, int input, int frame, GError **error)
{
    g_autoptr(RvResult) result = rv_run_fetch(run, input, frame, error);
    return result ? rv_image_ref(result->images[run->stage->inputs[input].from.output]) : NULL;
}

RvImage *rv_run_fetch_like(const RvRun *run, int input, int frame, const RvImage *size, GError **error)
{
    g_autoptr(RvImage) image = rv_run_fetch_image(run, input, frame, error);
    return image ? rv_image_fit(image, size) : NULL;
}

RvKey rv_run_key_of_input(const RvRun *run, int input)
{
    return rv_run_can_fetch(run, input) ? rv_evaluation_plan_input(run->evaluation, run->step, input, 0)->key
                                        : 0;
}

RvResult *rv_run_recall(const RvRun *run, RvKey key)
{
    return rv_cache_find(rv_run_cache(run), key);
}

static void keep_in_memory(const RvRun *run, RvKey key, const RvResult *result, RvKeeping keeping)
{
    if (keeping >= RV_KEEP_AS_CHECKPOINT)
        rv_cache_keep_checkpoint(rv_run_cache(run), key, result);
    else if (keeping == RV_KEEP_LONG)
        rv_cache_keep(rv_run_cache(run), key, result);
    else
        rv_cache_add(rv_run_cache(run), key, result);
}

RvResult *rv_run_recall_stored(const RvRun *run, RvKey key, const RvDetailsType *type, RvKeeping keeping)
{
    RvResult *result = rv_run_recall(run, key);
    const RvDiskPlace place = rv_place_on_disk(run->source, run->frame, key);
    if (!result && (result = rv_cache_load(rv_run_cache(run), place, type)))
        keep_in_memory(run, key, result, keeping);
    return result;
}

gboolean rv_run_claim(const RvRun *run, RvKey key, GError **error)
{
    return rv_cache_claim(rv_run_cache(run), key, error);
}

void rv_run_release(const RvRun *run, RvKey key)
{
    rv_cache_release(rv_run_cache(run), key);
}

RvResult *rv_run_remember(const RvRun *run, RvKey key, RvResult *result, RvKeeping keeping, GError **error)
{
    if (!result || !rv_check_not_cancelled(error)) {
        rv_result_unref(result);
        return NULL;
    }
    if (keeping == RV_KEEP_ON_DISK || keeping == RV_KEEP_BRIEFLY_AND_ON_DISK)
        rv_evaluation_store(run->evaluation, run->source, run->frame, key, result);
    keep_in_memory(run, key, result, keeping);
    return result;
}

RvResult *rv_run_share(const RvRun *run, const RvSharedWork *work, const void *arguments, GError **error)
{
    RvKey key = rv_key_for_work(work->id, run->source);
    rv_key_add(&key, arguments, work->arguments_size);
    if (!rv_run_claim(run, key, error))
        return NULL;
    RvResult *result = rv_run_recall(run, key);
    if (!result)
        result = rv_run_remember(run, key, work->make(run->source, arguments, error), work->keeping, error);
    rv_run_release(run, key);
    return result;
}
