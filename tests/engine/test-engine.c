/* Keys, the cache, cancellation and the worker, on a pipeline of two toy stages. */
#include "rv-assembly.h"
#include "rv-packed-result.h"
#include "rv-run.h"
#include "rv-test.h"
#include "rv-worker.h"

typedef struct {
    float value;
} Parameters;

static const RvParameter parameters[] = {
    {"value", .type = RV_PARAMETER_NUMBER, .default_value = 1, .high = 100}, {0}};
static const RvOutput outputs[] = {{"out", "", RV_KIND_AMOUNT}, {0}};

/* All atomic. While the gate is shut, the first stage waits in its run. */
static int first_runs, second_runs, cancelled_runs, gate_is_shut;

static gboolean run_first(RvRun *run, GError **error G_GNUC_UNUSED)
{
    g_atomic_int_inc(&first_runs);
    while (g_atomic_int_get(&gate_is_shut) && rv_check_not_cancelled(NULL))
        g_usleep(200);
    if (!rv_check_not_cancelled(NULL))
        g_atomic_int_inc(&cancelled_runs);
    run->result->images[0] = rv_image_new_filled(1, 1, ((const Parameters *)run->parameters)->value);
    return TRUE;
}

static gboolean run_second(RvRun *run, GError **error G_GNUC_UNUSED)
{
    g_atomic_int_inc(&second_runs);
    run->result->images[0] = rv_image_new_filled(
        1, 1, 100 * run->images[0]->data[0] + ((const Parameters *)run->parameters)->value);
    return TRUE;
}

static const RvStageClass first_class = {.id = "first",
                                         .outputs = outputs,
                                         .parameters = parameters,
                                         .parameters_size = sizeof(Parameters),
                                         .run = run_first};
static const RvStageClass second_class = {.id = "second",
                                          .inputs = (const RvInput[]){{"first.out"}, {0}},
                                          .outputs = outputs,
                                          .parameters = parameters,
                                          .parameters_size = sizeof(Parameters),
                                          .run = run_second};
static RvPipeline pipeline;

static RvPlan *new_plan(float first_value, float second_value)
{
    g_autoptr(RvPicture) picture = rv_test_picture(2, 2);
    g_autoptr(RvSource) source = rv_source_new_for_picture(picture);
    g_autoptr(RvSettings) settings = rv_settings_new(pipeline);
    rv_settings_set_number(settings, rv_setting_at(pipeline[0], 0), first_value);
    rv_settings_set_number(settings, rv_setting_at(pipeline[1], 0), second_value);
    return rv_plan_new(settings, source, 0);
}

static void start_counting(gboolean shut_gate)
{
    first_runs = second_runs = cancelled_runs = 0;
    gate_is_shut = shut_gate;
}

static void test_only_downstream_reruns(void)
{
    static const struct {
        float first, second;
        int first_runs, second_runs;
    } steps[] = {{1, 2, 1, 1}, {1, 2, 1, 1}, {1, 3, 1, 2}, {4, 3, 2, 3}, {1, 2, 2, 3}};
    g_autoptr(RvCache) cache = rv_cache_new(1 << 20);
    start_counting(FALSE);
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autoptr(RvPlan) plan = new_plan(steps[i].first, steps[i].second);
        g_autoptr(RvLayer) layer =
            rv_evaluate_layer(&(RvEvaluator){cache}, plan, (RvLayerId){pipeline[1]}, NULL);
        g_assert_cmpfloat(layer->image->data[0], ==, 100 * steps[i].first + steps[i].second);
        g_assert_cmpint(first_runs, ==, steps[i].first_runs);
        g_assert_cmpint(second_runs, ==, steps[i].second_runs);
    }
}

/* Against a plain list kept in order of use. */
static void test_cache_drops_the_oldest(void)
{
    g_autoptr(RvResult) result = rv_result_new(1);
    result->images[0] = rv_image_new(100, 100, 1);
    const gsize each = rv_result_bytes(result);
    g_autoptr(RvCache) cache = rv_cache_new(5 * each + 10);
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(GQueue) expected = g_queue_new();
    for (int i = 0; i < 1000; i++) {
        const int key = g_rand_int_range(random, 1, 10);
        g_autoptr(RvResult) found = rv_cache_find(cache, key);
        g_assert_cmpint(found != NULL, ==, g_queue_remove(expected, GINT_TO_POINTER(key)));
        rv_cache_add(cache, key, result);
        g_queue_push_tail(expected, GINT_TO_POINTER(key));
        if (expected->length > 5)
            g_queue_pop_head(expected);
        g_assert_cmpuint(rv_cache_bytes(cache), ==, expected->length * each);
    }
}

static gboolean run_pair(RvRun *run, GError **error G_GNUC_UNUSED)
{
    first_runs++;
    for (int output = 0; output < 2; output++)
        run->result->images[output] = rv_image_new_filled(1, 1, (float)output);
    return TRUE;
}

static gboolean run_fetching(RvRun *run, GError **error)
{
    return (run->result->images[0] = rv_run_fetch_image(run, 0, 0, error)) != NULL;
}

static gboolean plan_fetching(RvPlanning *planning, GError **error G_GNUC_UNUSED)
{
    planning->windows[0] = (RvFrameWindow){1, 1};
    return TRUE;
}

/* A key frame's depth is fetched long before its variance, and must not cost the network twice. */
static void test_a_fetched_step_runs_once(void)
{
    const RvStageClass pair = {
        .id = "pair", .outputs = (const RvOutput[]){{"zero"}, {"one"}, {0}}, .run = run_pair};
    const RvStageClass fetching = {.id = "early",
                                   .inputs = (const RvInput[]){{"pair.zero", .any_frame = TRUE}, {0}},
                                   .outputs = outputs,
                                   .plan = plan_fetching,
                                   .run = run_fetching};
    /* Static, because it must outlive the settings below. */
    static RvPipeline stages;
    stages = rv_pipeline_new((const RvStageSpec[]){
        {.class = &pair},
        {.class = &fetching},
        {.class = &fetching, .id = "late", .rewirings = (const RvRewiring[]){{"pair.zero", "pair.one"}, {0}}},
        {0}});
    g_autoptr(RvPicture) picture = rv_test_picture(2, 2);
    g_autoptr(RvSource) source = rv_source_new_for_picture(picture);
    g_autoptr(RvSettings) settings = rv_settings_new(stages);
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source, 0);
    g_autoptr(RvResult) filler = rv_result_new(1);
    filler->images[0] = rv_image_new(100, 100, 1);
    g_autoptr(RvCache) cache = rv_cache_new(5 * rv_result_bytes(filler));
    start_counting(FALSE);
    for (int output = 0; output < 2; output++) {
        g_autoptr(RvLayer) layer =
            rv_evaluate_layer(&(RvEvaluator){cache}, plan, (RvLayerId){stages[1 + output]}, NULL);
        g_assert_cmpfloat(layer->image->data[0], ==, output);
        for (int key = 0; key < 10; key++)
            rv_cache_add(cache, key, filler);
    }
    g_assert_cmpint(first_runs, ==, 1);
}

static void note_delivery(const RvDelivery *delivery, gpointer values)
{
    g_string_append_printf(values, "%g ", delivery->layer->image->data[0]);
}

static void ignore_work(const RvStage *stage G_GNUC_UNUSED, const char *activity G_GNUC_UNUSED,
                        double fraction G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED)
{
}

static void submit(RvWorker *worker, float first_value, float second_value, gboolean draft)
{
    g_autoptr(RvPlan) plan = new_plan(first_value, second_value);
    const RvTarget target = {{pipeline[1]}, rv_plan_add(plan, (RvLayerId){pipeline[1]}, 1), .urgent = TRUE};
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof target);
    g_array_append_val(targets, target);
    rv_worker_submit(worker, plan, targets, draft);
}

typedef struct {
    float later_first; /* The first request has 1. */
    gboolean draft;
    const char *delivered;
    int first_runs, cancelled_runs;
} Race;

/* Two more requests arrive while the first stage of one is running. */
static void test_worker(gconstpointer data)
{
    const Race *race = data;
    g_autoptr(GString) values = g_string_new(NULL);
    start_counting(TRUE);
    RvWorker *worker = rv_worker_new(1 << 20, &(RvWorkerCallbacks){note_delivery, ignore_work}, values);
    submit(worker, 1, 1, race->draft);
    while (g_atomic_int_get(&first_runs) == 0)
        g_usleep(200);
    submit(worker, race->later_first, 2, race->draft);
    submit(worker, race->later_first, 3, race->draft);
    while (g_atomic_int_get(&cancelled_runs) < race->cancelled_runs)
        g_usleep(200);
    g_atomic_int_set(&gate_is_shut, FALSE);
    while (!g_str_has_suffix(values->str, "3 "))
        g_main_context_iteration(NULL, TRUE);
    rv_worker_free(worker);
    g_assert_cmpstr(values->str, ==, race->delivered);
    g_assert_cmpint(first_runs, ==, race->first_runs);
    g_assert_cmpint(cancelled_runs, ==, race->cancelled_runs);
}

static gpointer cancel_once_running(gpointer cancellable)
{
    while (g_atomic_int_get(&first_runs) == 0)
        g_usleep(200);
    g_cancellable_cancel(cancellable);
    return NULL;
}

static void test_cancelled_run_is_not_kept(void)
{
    g_autoptr(RvCache) cache = rv_cache_new(1 << 20);
    g_autoptr(RvPlan) plan = new_plan(1, 1);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    start_counting(TRUE);
    GThread *thread = g_thread_new(NULL, cancel_once_running, cancellable);
    g_cancellable_push_current(cancellable);
    g_assert_null(rv_evaluate_layer(&(RvEvaluator){cache}, plan, (RvLayerId){pipeline[1]}, &error));
    g_cancellable_pop_current(cancellable);
    g_thread_join(thread);
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_assert_cmpuint(rv_cache_bytes(cache), ==, 0);
}

static void test_values_survive_as_text(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    g_autoptr(RvSettings) settings = rv_settings_new(pipeline);
    g_autoptr(RvSettings) copy = rv_settings_new(pipeline);
    const RvSetting setting = rv_setting_at(pipeline[0], 0);
    for (int i = 0; i < 500; i++) {
        rv_settings_set_number(settings, setting, g_rand_double_range(random, 0, 100));
        g_autofree char *text = rv_settings_format(settings, setting);
        g_assert_true(rv_settings_parse(copy, setting, text, NULL));
        g_assert_true(rv_settings_equal(settings, copy));
    }
    static const char *const refused[] = {"first.value=101",
                                          "first.value=nan",
                                          "first.value=1,5",
                                          "first.value=",
                                          "first.value",
                                          "first=1",
                                          "first.x=1",
                                          "",
                                          "="};
    for (gsize i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_false(rv_settings_assign(copy, refused[i], &error));
        g_assert_error(error, RV_ERROR, RV_ERROR_USAGE);
    }
}

/* Every kind of map comes back bit for bit, and coarse ones take less room. */
static void test_packing_keeps_every_bit(void)
{
    for (int seed = 1; seed <= 8; seed++) {
        g_autoptr(RvResult) result = rv_result_new(5);
        RvImage **maps = result->images;
        maps[0] = rv_test_noise(7 * seed, 40 - 3 * seed, 1 + seed % 3, seed);
        maps[1] = rv_image_coarsen(maps[0], RV_KIND_NEARNESS);
        rv_image_rescale(maps[0], 300, -100);
        maps[3] = rv_image_coarsen(maps[0], RV_KIND_VECTOR);
        maps[4] = rv_image_coarsen(maps[0], RV_KIND_NEARNESS);
        maps[0]->data[seed] = NAN;
        g_autoptr(GBytes) packed = rv_result_pack(result);
        g_autoptr(RvResult) unpacked = rv_result_unpack(packed, NULL);
        g_autoptr(GBytes) before = rv_result_store(result);
        g_autoptr(GBytes) after = rv_result_store(unpacked);
        g_assert_true(g_bytes_equal(before, after));
        g_assert_cmpuint(g_bytes_get_size(packed), <, g_bytes_get_size(before) * 4 / 5);
        g_autoptr(GBytes) cut = g_bytes_new_from_bytes(packed, 0, g_bytes_get_size(packed) - 1);
        g_assert_null(rv_result_unpack(cut, NULL));
    }
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    pipeline = rv_pipeline_new((const RvStageSpec[]){{.class = &first_class}, {.class = &second_class}, {0}});
    g_test_add_func("/engine/only-downstream-reruns", test_only_downstream_reruns);
    g_test_add_func("/engine/cache-drops-the-oldest", test_cache_drops_the_oldest);
    g_test_add_func("/engine/cancelled-run-is-not-kept", test_cancelled_run_is_not_kept);
    g_test_add_func("/engine/a-fetched-step-runs-once", test_a_fetched_step_runs_once);
    g_test_add_func("/engine/values-survive-as-text", test_values_survive_as_text);
    g_test_add_data_func("/worker/keeps-a-needed-run", &(Race){1, FALSE, "103 ", 1, 0}, test_worker);
    g_test_add_data_func("/worker/cancels-an-unneeded-run", &(Race){2, FALSE, "203 ", 2, 1}, test_worker);
    g_test_add_data_func("/worker/finishes-a-draft", &(Race){2, TRUE, "101 203 ", 2, 0}, test_worker);
    g_test_add_func("/disk/packing-keeps-every-bit", test_packing_keeps_every_bit);
    return g_test_run();
}
