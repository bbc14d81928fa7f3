#include "rv-evaluation.h"

static void archive_fetches(RvArchive *archive, gpointer fetches)
{
    rv_archive_array(archive, fetches, sizeof(RvFetch));
}

static void clear_fetches(gpointer fetches)
{
    g_clear_pointer((GArray **)fetches, g_array_unref);
}

static const RvDetailsType fetches_type = {
    .size = sizeof(GArray *), .archive = archive_fetches, .clear = clear_fetches};
static const RvDetailsType edits_type = {.size = sizeof(RvExactKey)};

static RvKey key_for(const char *purpose, RvKey key)
{
    rv_key_add_text(&key, purpose);
    return key;
}

static gboolean is_keyed_by_fetches(const RvStep *step)
{
    for (int i = 0; i < step->stage->n_inputs && !step->stage->class->find_edits; i++)
        if (step->inputs[i] && step->stage->inputs[i].any_frame)
            return TRUE;
    return FALSE;
}

gboolean rv_evaluation_passes_input(RvEvaluation *evaluation, const RvStep *step, int input)
{
    const RvInput *declared = &step->stage->inputs[input];
    if (!step->inputs[input] || declared->any_frame)
        return FALSE;
    return !declared->optional || !rv_exact_key(evaluation, step->inputs[input]).is_idle;
}

static RvExactKey find_edits(RvEvaluation *evaluation, const RvStep *step, GError **error)
{
    RvCache *cache = evaluation->evaluator->cache;
    g_autoptr(RvResult) found = rv_cache_find(cache, key_for("edits", step->key));
    if (found)
        return *(const RvExactKey *)rv_result_details(found, &edits_type);
    found = rv_result_new(0);
    RvExactKey *edits = rv_result_add_details(found, &edits_type);
    edits->key = step->own_key;
    const RvRun run = rv_evaluation_start_run(evaluation, step);
    edits->is_known = step->stage->class->find_edits(&run, &edits->key, &edits->is_idle, error) &&
                      rv_check_not_cancelled(error);
    if (edits->is_known)
        rv_cache_keep(cache, key_for("edits", step->key), found);
    return *edits;
}

static void add_part(RvExactKey *whole, int input, RvExactKey part)
{
    whole->is_known &= part.is_known;
    rv_key_add_number(&whole->key, input);
    rv_key_add_number(&whole->key, part.key);
}

static RvExactKey key_before_fetches(RvEvaluation *evaluation, const RvStep *step, GError **error)
{
    RvExactKey exact = {.is_known = TRUE, .key = step->own_key};
    if (step->stage->class->find_edits)
        exact = find_edits(evaluation, step, error);
    for (int i = 0; exact.is_known && i < step->stage->n_inputs; i++) {
        if (!rv_evaluation_passes_input(evaluation, step, i))
            continue;
        const RvExactKey part = rv_exact_key(evaluation, step->inputs[i]);
        add_part(&exact, i, part);
        exact.is_idle |= part.is_idle;
    }
    return exact;
}

static RvExactKey add_fetches(RvEvaluation *evaluation, const RvStep *step, RvExactKey exact,
                              const GArray *fetches)
{
    for (guint i = 0; exact.is_known && i < fetches->len; i++) {
        const RvFetch fetch = g_array_index(fetches, RvFetch, i);
        const RvStep *fetched = rv_evaluation_plan_input(evaluation, step, fetch.input, fetch.frame);
        rv_key_add_number(&exact.key, fetch.frame);
        add_part(&exact, fetch.input, rv_exact_key(evaluation, fetched));
    }
    return exact;
}

/* No stored result is made from one of the size of the output. */
static gboolean has_stored_fetches(const RvStep *step)
{
    return step->width == 0;
}

static RvResult *find_fetches(RvCache *cache, const RvStep *step, RvKey key)
{
    RvResult *list = rv_cache_find(cache, key_for("fetches", key));
    const RvDiskPlace place = rv_place_on_disk(step->plan->source, step->frame, key_for("fetches", key));
    if (!list && has_stored_fetches(step) && (list = rv_cache_load(cache, place, &fetches_type)))
        rv_cache_keep(cache, key_for("fetches", key), list);
    return list;
}

static void keep_fetches(const RvRun *run, RvKey key, const RvResult *list)
{
    rv_cache_keep(rv_run_cache(run), key_for("fetches", key), list);
    if (has_stored_fetches(run->step))
        rv_evaluation_store(run->evaluation, run->source, run->frame, key_for("fetches", key), list);
}

static RvExactKey predict(RvEvaluation *evaluation, const RvStep *step, GError **error)
{
    if (step->absence)
        return (RvExactKey){.is_known = FALSE};
    const RvExactKey start = key_before_fetches(evaluation, step, error);
    if (!start.is_known || start.is_idle || !is_keyed_by_fetches(step))
        return start;
    /* The list of these very settings serves after an undo, and the latest after an edit elsewhere. */
    RvCache *cache = evaluation->evaluator->cache;
    g_autoptr(RvResult) list = find_fetches(cache, step, step->key);
    if (!list)
        list = find_fetches(cache, step, start.key);
    if (!list)
        return (RvExactKey){.is_known = FALSE};
    return add_fetches(evaluation, step, start, *(GArray *const *)rv_result_details(list, &fetches_type));
}

/* Keys that are not known yet stay apart, so that forgetting them need not go through all the others. */
static GHashTable *table_for(const RvEvaluation *evaluation, const RvStep *step, gboolean is_known)
{
    if (!is_known)
        return evaluation->unknown;
    return step->plan == evaluation->elsewhere->plan ? evaluation->elsewhere->exact : evaluation->exact;
}

static RvExactKey remember(RvEvaluation *evaluation, const RvStep *step, RvExactKey exact)
{
    g_hash_table_remove(table_for(evaluation, step, !exact.is_known), step);
    g_hash_table_insert(table_for(evaluation, step, exact.is_known), (gpointer)step,
                        g_memdup2(&exact, sizeof exact));
    return exact;
}

RvExactKey rv_exact_key(RvEvaluation *evaluation, const RvStep *step)
{
    const RvExactKey *found = g_hash_table_lookup(table_for(evaluation, step, TRUE), step);
    if (!found)
        found = g_hash_table_lookup(evaluation->unknown, step);
    return found ? *found : remember(evaluation, step, predict(evaluation, step, NULL));
}

void rv_exact_key_forget_unknown(RvEvaluation *evaluation)
{
    g_hash_table_remove_all(evaluation->unknown);
}

gboolean rv_exact_key_renew(RvEvaluation *evaluation, const RvStep *step, GError **error)
{
    g_autoptr(GError) failure = NULL;
    remember(evaluation, step, predict(evaluation, step, &failure));
    if (!failure)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

RvKey rv_exact_key_settle(const RvRun *run)
{
    RvEvaluation *evaluation = run->evaluation;
    const RvStep *step = run->step;
    if (!is_keyed_by_fetches(step))
        return rv_exact_key(evaluation, step).key;
    const RvExactKey start = key_before_fetches(evaluation, step, NULL);
    g_autoptr(RvResult) list = rv_result_new(0);
    *(GArray **)rv_result_add_details(list, &fetches_type) = g_array_ref(run->fetches);
    keep_fetches(run, step->key, list);
    keep_fetches(run, start.key, list);
    const RvExactKey exact = add_fetches(evaluation, step, start, run->fetches);
    g_assert(exact.is_known);
    return remember(evaluation, step, exact).key;
}
