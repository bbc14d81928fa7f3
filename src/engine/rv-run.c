#include "rv-evaluation.h"

RvKey rv_fetched_key(const RvStep *step, int output)
{
    return rv_key_of_output(step->key, output);
}

gboolean rv_run_can_fetch(const RvRun *run, int input)
{
    return input < run->stage->n_inputs && run->stage->inputs[input].any_frame && run->step->inputs[input];
}

static RvResult *keep_output(const RvRun *run, RvKey key, const RvResult *result, RvLayerId id)
{
    RvResult *kept = result->details && !rv_layer_id_output(id)->is_stored
                         ? rv_result_ref(result)
                         : rv_result_pick(result, id.output);
    rv_cache_keep(rv_run_cache(run), rv_key_of_output(key, id.output), kept);
    return kept;
}

/* Another run may want a second output of this step much later, when its whole result has left the cache. */
static void keep_what_others_fetch(const RvRun *run, RvKey key, const RvResult *result, RvLayerId fetched)
{
    for (RvPipeline stage = rv_settings_pipeline(run->step->plan->settings); *stage; stage++) {
        for (int i = 0; i < (*stage)->n_inputs; i++) {
            const RvInput *input = &(*stage)->inputs[i];
            if (input->any_frame && input->from.stage == fetched.stage &&
                input->from.output != fetched.output && result->images[input->from.output])
                rv_result_unref(keep_output(run, key, result, input->from));
        }
    }
}

static RvResult *fetch_step(const RvRun *run, const RvStep *step, RvLayerId id, GError **error)
{
    const RvExactKey expected = rv_exact_key(run->evaluation, step);
    RvResult *kept = expected.is_known
                         ? rv_cache_find(rv_run_cache(run), rv_key_of_output(expected.key, id.output))
                         : NULL;
    if (kept)
        return kept;
    g_autoptr(RvResult) result = rv_evaluation_fetch(run->evaluation, step, id.output, error);
    if (!result)
        return NULL;
    const RvKey key = rv_exact_key(run->evaluation, step).key;
    if (!result->details && !step->stage->class->full_size)
        keep_what_others_fetch(run, key, result, id);
    return keep_output(run, key, result, id);
}

RvResult *rv_run_fetch(const RvRun *run, int input, int frame, GError **error)
{
    g_assert(rv_run_can_fetch(run, input));
    const RvLayerId id = run->stage->inputs[input].from;
    const RvStep *step = rv_evaluation_plan_input(run->evaluation, run->step, input, frame);
    const RvInput *declared = &run->stage->inputs[input];
    RvResult *result = declared->in_passing || declared->lingers
                           ? rv_evaluation_fetch(run->evaluation, step, id.output, error)
                           : fetch_step(run, step, id, error);
    if (!result)
        return NULL;
    if (declared->lingers)
        rv_evaluation_linger(run->evaluation, step, id.output, result, declared->lingers);
    rv_cache_add_alias(rv_run_cache(run), rv_fetched_key(step, id.output),
                       rv_key_of_output(rv_exact_key(run->evaluation, step).key, id.output));
    if (run->fetches)
        g_array_append_vals(run->fetches, &(RvFetch){.input = input, .frame = frame}, 1);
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

RvResult *rv_run_recall_stored(const RvRun *run, RvKey key, const RvDetailsType *type)
{
    RvResult *result = rv_run_recall(run, key);
    if (!result && (result = rv_cache_load(rv_run_cache(run), key, type)))
        rv_cache_keep_checkpoint(rv_run_cache(run), key, result);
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
    if (keeping == RV_KEEP_ON_DISK)
        rv_cache_store(rv_run_cache(run), key, result);
    if (keeping >= RV_KEEP_AS_CHECKPOINT)
        rv_cache_keep_checkpoint(rv_run_cache(run), key, result);
    else if (keeping == RV_KEEP_LONG)
        rv_cache_keep(rv_run_cache(run), key, result);
    else
        rv_cache_add(rv_run_cache(run), key, result);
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
