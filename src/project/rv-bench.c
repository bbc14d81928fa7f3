#include "rv-bench.h"

#include "rv-output-file.h"
#include "rv-pipeline.h"

static void clear_score(gpointer data)
{
    RvBenchScore *score = data;
    g_free(score->files[0]);
    g_free(score->files[1]);
}

static void clear_row(gpointer data)
{
    RvBenchRow *row = data;
    g_free(row->predictor.name);
    g_clear_pointer(&row->predictor.settings, rv_settings_free);
    g_free(row->predictor.maps);
    g_free(row->predictor.uncertainty);
    g_array_unref(row->scores);
}

RvBench *rv_bench_new(const RvTestSet *set)
{
    RvBench *bench = g_atomic_rc_box_new(RvBench);
    *bench = (RvBench){.set = *set,
                       .rows = g_array_new(FALSE, FALSE, sizeof(RvBenchRow)),
                       .problems = g_ptr_array_new_with_free_func(g_free),
                       .notes = g_ptr_array_new_with_free_func(g_free)};
    bench->set.path = g_strdup(set->path);
    bench->set.depth_folder = g_strdup(set->depth_folder);
    g_array_set_clear_func(bench->rows, clear_row);
    return bench;
}

void rv_bench_add(RvBench *bench, const RvPredictor *predictor)
{
    RvBenchRow row = {*predictor, g_array_new(FALSE, TRUE, sizeof(RvBenchScore))};
    row.predictor.name = g_strdup(predictor->name);
    row.predictor.settings = predictor->settings ? rv_settings_copy(predictor->settings) : NULL;
    row.predictor.maps = g_strdup(predictor->maps);
    row.predictor.uncertainty = g_strdup(predictor->uncertainty);
    g_array_set_clear_func(row.scores, clear_score);
    g_array_append_val(bench->rows, row);
}

RvBench *rv_bench_renew(const RvBench *bench)
{
    RvBench *fresh = rv_bench_new(&bench->set);
    for (guint i = 0; i < bench->rows->len; i++)
        rv_bench_add(fresh, &rv_bench_row(bench, i)->predictor);
    return fresh;
}

RvBench *rv_bench_ref(const RvBench *bench)
{
    return g_atomic_rc_box_acquire((RvBench *)bench);
}

static void clear_bench(gpointer data)
{
    RvBench *bench = data;
    g_free(bench->set.path);
    g_free(bench->set.depth_folder);
    g_clear_pointer(&bench->pairs, g_ptr_array_unref);
    g_array_unref(bench->rows);
    g_ptr_array_unref(bench->problems);
    g_ptr_array_unref(bench->notes);
}

void rv_bench_unref(RvBench *bench)
{
    g_atomic_rc_box_release_full(bench, clear_bench);
}

char *rv_pair_describe(const RvPair *pair)
{
    g_autofree char *name = g_filename_display_basename(pair->picture);
    return pair->frame < 0 ? g_strdup(name) : g_strdup_printf("%s #%d", name, pair->frame);
}

static RvBenchScore *score_of(RvBench *bench, guint row, guint pair)
{
    return &g_array_index(rv_bench_row(bench, row)->scores, RvBenchScore, pair);
}

static RvKey find_revision(const RvPair *pair, const RvBenchScore *score)
{
    const char *const paths[] = {pair->picture, pair->depth, score->files[0], score->files[1]};
    RvKey key = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++)
        if (paths[i])
            rv_key_add_revision(&key, paths[i], NULL);
    return key;
}

static void take_unchanged(RvBench *bench, const RvBench *earlier)
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < earlier->pairs->len; i++)
        g_hash_table_insert(places, rv_pair_describe(earlier->pairs->pdata[i]), GUINT_TO_POINTER(i + 1));
    for (guint i = 0; i < bench->pairs->len; i++) {
        g_autofree char *name = rv_pair_describe(bench->pairs->pdata[i]);
        const guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, name));
        for (guint row = 0; place > 0 && row < bench->rows->len; row++) {
            const RvBenchScore *known = rv_bench_score(rv_bench_row(earlier, row), place - 1);
            if (!known->is_scored || known->revision != find_revision(bench->pairs->pdata[i], known))
                continue;
            *score_of(bench, row, i) = (RvBenchScore){
                TRUE, known->score, {g_strdup(known->files[0]), g_strdup(known->files[1])}, known->revision};
        }
    }
}

static gboolean check_own_maps(const RvBench *bench, const RvSettings *settings, GError **error)
{
    const RvPair *first = bench->pairs->pdata[0], *last = bench->pairs->pdata[bench->pairs->len - 1];
    if (!settings || g_str_equal(first->picture, last->picture))
        return TRUE;
    for (RvMapUse use = RV_FINISHED_MAP; use <= RV_IMPORTED_MAP; use++) {
        const char *path = rv_settings_text(settings, rv_parameters()->maps[use].file);
        if (*path && !g_file_test(path, G_FILE_TEST_IS_DIR)) {
            rv_fail(error, RV_ERROR_USAGE,
                    _("One map cannot serve several pictures. Give a folder with a map for each, under its "
                      "name"));
            return rv_blame(error, path);
        }
    }
    return TRUE;
}

static gboolean score_one(const RvBench *bench, const RvSample *sample, const RvPredictor *predictor,
                          const RvEvaluator *evaluator, RvBenchScore *result, GError **error)
{
    const char *const folders[] = {predictor->maps, predictor->uncertainty};
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++)
        result->files[i] = folders[i] ? rv_sample_find_map(sample, folders[i], NULL) : NULL;
    /* Before they are read, so that a change meanwhile is not missed. */
    result->revision = find_revision(sample->pair, result);
    if (predictor->settings && bench->planned) {
        g_autoptr(RvPlan) plan = rv_sample_plan(sample, predictor->settings);
        bench->planned(bench->data, plan);
    }
    g_auto(RvPrediction) prediction = {0};
    double seconds;
    if (!rv_sample_predict(sample, predictor, evaluator, &prediction, &seconds, error))
        return FALSE;
    g_auto(RvComparison) comparison = rv_sample_compare(sample, predictor, &prediction);
    result->score = rv_score(&comparison);
    result->score.figures[RV_MEASURE_SECONDS] = seconds;
    result->is_scored = TRUE;
    return TRUE;
}

/* A method that fails would fail on every picture, so that alone ends the run. */
static gboolean score_pair(RvBench *bench, RvSample *sample, guint index, const RvEvaluator *evaluator,
                           GError **error)
{
    const RvPair *pair = bench->pairs->pdata[index];
    for (guint row = 0; row < bench->rows->len; row++) {
        const RvPredictor *predictor = &rv_bench_row(bench, row)->predictor;
        RvBenchScore *result = score_of(bench, row, index);
        g_autoptr(GError) problem = NULL;
        if (result->is_scored)
            continue;
        if (sample->pair != pair && !rv_sample_open(sample, pair, &problem)) {
            g_ptr_array_add(bench->problems, g_strdup(problem->message));
            return TRUE;
        }
        if (score_one(bench, sample, predictor, evaluator, result, &problem))
            continue;
        if (predictor->settings) {
            g_propagate_prefixed_error(error, g_steal_pointer(&problem), "%s: ", predictor->name);
            return FALSE;
        }
        g_ptr_array_add(bench->problems, g_strdup(problem->message));
    }
    return TRUE;
}

static void note_holes(RvBench *bench, const RvBenchRow *row)
{
    const RvBenchScore *worst = NULL;
    guint count = 0;
    for (guint i = 0; i < row->scores->len; i++) {
        const RvBenchScore *score = rv_bench_score(row, i);
        const double missing = score->is_scored ? score->score.figures[RV_MEASURE_MISSING] : 0;
        count += missing > 0;
        if (missing > (worst ? worst->score.figures[RV_MEASURE_MISSING] : 0))
            worst = score;
    }
    if (!worst || !worst->files[0])
        return;
    g_autofree char *files = g_strjoin(", ", worst->files[0], worst->files[1], NULL);
    g_autofree char *name = g_filename_display_name(files);
    g_ptr_array_add(
        bench->notes,
        g_strdup_printf(
            _("Maps with holes, which were filled and scored: %u. The worst is “%s”, with %.3g %% missing."),
            count, name, 100 * worst->score.figures[RV_MEASURE_MISSING]));
}

static void note_truths(RvBench *bench, const RvBenchRow *row)
{
    guint count = 0;
    for (guint i = 0; i < row->scores->len; i++) {
        const char *map = rv_bench_score(row, i)->files[0];
        const char *truth = ((const RvPair *)bench->pairs->pdata[i])->depth;
        if (map && truth && !rv_check_differs(map, truth, NULL))
            count++;
    }
    if (count > 0)
        g_ptr_array_add(bench->notes, g_strdup_printf(_("Maps of “%s” that are the truth itself: %u."),
                                                      row->predictor.name, count));
}

gboolean rv_bench_run(RvBench *bench, const RvBench *earlier, const RvEvaluator *evaluator, GError **error)
{
    guint n_without;
    if (!(bench->pairs = rv_test_set_list(&bench->set, &n_without, error)))
        return FALSE;
    if (bench->set.metric_scale > 0 && !((const RvPair *)bench->pairs->pdata[0])->depth)
        return rv_fail(error, RV_ERROR_USAGE, _("A stereo photo gives no metric depth"));
    if (n_without > 0)
        g_ptr_array_add(bench->notes, g_strdup_printf(_("Pictures without true depth: %u."), n_without));
    for (guint row = 0; row < bench->rows->len; row++) {
        g_array_set_size(rv_bench_row(bench, row)->scores, bench->pairs->len);
        if (!check_own_maps(bench, rv_bench_row(bench, row)->predictor.settings, error))
            return FALSE;
    }
    if (earlier)
        take_unchanged(bench, earlier);
    g_auto(RvSample) sample = {&bench->set};
    for (guint i = 0; i < bench->pairs->len; i++) {
        if (!rv_check_not_cancelled(error) || !score_pair(bench, &sample, i, evaluator, error))
            return FALSE;
        rv_progress_report(&evaluator->progress, _("Scoring"), (i + 1.0) / bench->pairs->len);
    }
    for (guint row = 0; row < bench->rows->len; row++) {
        note_holes(bench, rv_bench_row(bench, row));
        note_truths(bench, rv_bench_row(bench, row));
    }
    return rv_check_not_cancelled(error);
}
