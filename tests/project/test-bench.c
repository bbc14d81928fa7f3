/* The window's scores and the bench's are the same numbers. */
#include "rv-bench.h"
#include "rv-npy.h"
#include "rv-output-file.h"
#include "rv-report.h"
#include "rv-test.h"

typedef struct {
    char *folder, *picture, *truth, *maps, *uncertainty;
} Set;

static void write_map(const char *folder, const RvImage *map)
{
    g_autofree char *path = g_build_filename(folder, "street-4.npy", NULL);
    g_assert_true(rv_write_file(path, TRUE, rv_npy_write, map, NULL));
}

/* Distances in that @unit, with an error that is twice the stated deviation. */
static void write_model(const Set *set, float unit)
{
    RvStoredMap truth;
    g_assert_true(rv_map_read(set->truth, &truth, NULL));
    g_autoptr(RvImage) map = truth.values;
    g_autoptr(RvImage) deviation = rv_test_noise(map->width, map->height, 1, 1);
    for (gsize i = 0; i < rv_image_area(map); i++) {
        deviation->data[i] = unit * map->data[i] * (0.01f + 0.02f * deviation->data[i]);
        map->data[i] = unit * map->data[i] + (i % 2 ? 2.0f : -2.0f) * deviation->data[i];
    }
    write_map(set->maps, map);
    write_map(set->uncertainty, deviation);
}

static void set_up(Set *set, gconstpointer unused G_GNUC_UNUSED)
{
    *set = (Set){rv_test_path("set"), rv_test_path("set/street-4.png"),
                 rv_test_path("set/street-4_depth.png"), rv_test_path("maps"), rv_test_path("doubt")};
    /* Larger than the working size, at which the cues are made. */
    if (!g_file_test(set->picture, G_FILE_TEST_EXISTS))
        g_free(rv_test_command("'%s' render -o '%s' --kind street --seed 4 --width 750 --height 500",
                               g_getenv("RELIEVO_CLI"), set->folder));
    write_model(set, 1);
}

static void tear_down(Set *set, gconstpointer unused G_GNUC_UNUSED)
{
    char *paths[] = {set->folder, set->picture, set->truth, set->maps, set->uncertainty};
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++)
        g_free(paths[i]);
}

static RvResult *judge(const Set *set, gboolean imports)
{
    g_autoptr(RvSettings) settings =
        rv_test_settings("auto", "network.model=none", "truth.holds=distance", "imported.holds=distance",
                         "imported.uncertainty-is=deviation", NULL);
    rv_settings_set(settings, rv_setting_named("truth.file"), set->truth);
    rv_settings_set(settings, rv_setting_named("imported.file"), imports ? set->maps : "");
    rv_settings_set(settings, rv_setting_named("imported.uncertainty"), set->uncertainty);
    g_autoptr(RvSource) source = rv_source_open(set->picture, NULL);
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source, 0);
    g_autoptr(RvCache) cache = rv_cache_new(1 << 28);
    /* As a window that is zoomed far out asks for it. */
    RvResult *errors =
        rv_evaluate(&(RvEvaluator){.cache = cache}, rv_plan_add(plan, rv_layers()->errors, 10000), NULL);
    g_assert_nonnull(errors);
    return errors;
}

static const RvScore *score_of(const RvResult *errors, const char *cue)
{
    const RvReport *report = rv_report_of(errors);
    for (int i = 0; i < report->count; i++)
        if (report->entries[i].cue == (cue ? rv_layer_named(cue).stage->n_cues : -1))
            return &report->entries[i].score;
    g_assert_not_reached();
}

static void assert_same(const RvScore *a, const RvScore *b, double tolerance)
{
    for (int measure = 0; measure < RV_N_MEASURES; measure++)
        if (measure != RV_MEASURE_SECONDS)
            g_assert_cmpfloat_with_epsilon(a->figures[measure], b->figures[measure], tolerance);
}

static RvBench *run_bench(const Set *set, const RvBench *earlier)
{
    RvBench *bench =
        earlier ? rv_bench_renew(earlier)
                : rv_bench_new(&(RvTestSet){.path = set->folder, .depth_is = RV_DEPTH_DISTANCE, .every = 1});
    g_autoptr(RvSettings) settings = rv_test_settings("auto", "network.model=none", NULL);
    if (!earlier) {
        rv_bench_add(bench, &(RvPredictor){.name = (char *)"auto", .settings = settings});
        rv_bench_add(bench, &(RvPredictor){.name = (char *)"mine",
                                           .maps = set->maps,
                                           .holds = RV_DEPTH_DISTANCE,
                                           .uncertainty = set->uncertainty,
                                           .uncertainty_is = RV_DEVIATION});
    }
    g_autoptr(RvCache) cache = rv_cache_new(1 << 28);
    g_assert_true(rv_bench_run(bench, earlier, &(RvEvaluator){.cache = cache}, NULL));
    return bench;
}

static const RvScore *first_score(const RvBench *bench, guint row)
{
    return &rv_bench_score(rv_bench_row(bench, row), 0)->score;
}

static void test_the_window_agrees(Set *set, gconstpointer unused G_GNUC_UNUSED)
{
    g_autoptr(RvBench) bench = run_bench(set, NULL);
    g_autoptr(RvResult) alone = judge(set, FALSE);
    g_autoptr(RvResult) with_map = judge(set, TRUE);
    assert_same(score_of(alone, NULL), first_score(bench, 0), 1e-9);
    assert_same(score_of(with_map, "imported"), first_score(bench, 1), 1e-9);
    assert_same(score_of(with_map, "height"), score_of(alone, "height"), 1e-9);
    assert_same(score_of(with_map, "perspective"), score_of(alone, "perspective"), 1e-9);
}

static void test_an_imported_map_has_no_unit(Set *set, gconstpointer unused G_GNUC_UNUSED)
{
    g_autoptr(RvResult) before = judge(set, TRUE);
    write_model(set, 100);
    g_autoptr(RvResult) after = judge(set, TRUE);
    assert_same(score_of(before, NULL), score_of(after, NULL), 0.01);
    const RvImage *deviations = rv_test_output(after, "errors.imported-overconfidence");
    g_assert_cmpfloat_with_epsilon(
        rv_image_at(deviations, 0, deviations->width / 2, deviations->height * 3 / 4), 2, 0.3);
}

static void test_only_changed_files_are_scored_again(Set *set, gconstpointer unused G_GNUC_UNUSED)
{
    g_autoptr(RvBench) first = run_bench(set, NULL);
    g_autoptr(RvImage) flat = rv_image_new_filled(75, 50, 1);
    write_map(set->maps, flat);
    g_autoptr(RvBench) second = run_bench(set, first);
    g_assert_cmpfloat(first_score(first, 1)->figures[RV_MEASURE_C], >, 0.99);
    g_assert_cmpfloat(first_score(second, 1)->figures[RV_MEASURE_C], ==, 0);
    g_assert_cmpfloat(first_score(second, 0)->figures[RV_MEASURE_SECONDS], ==,
                      first_score(first, 0)->figures[RV_MEASURE_SECONDS]);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add("/bench/the-window-agrees", Set, NULL, set_up, test_the_window_agrees, tear_down);
    g_test_add("/bench/an-imported-map-has-no-unit", Set, NULL, set_up, test_an_imported_map_has_no_unit,
               tear_down);
    g_test_add("/bench/only-changed-files-are-scored-again", Set, NULL, set_up,
               test_only_changed_files_are_scored_again, tear_down);
    return g_test_run();
}
