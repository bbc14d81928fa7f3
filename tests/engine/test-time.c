/* Stages that span frames: analyses with their checkpoints, and full-size stages that read other frames. */
#include "rv-analysis.h"
#include "rv-assembly.h"
#include "rv-test.h"

enum { FRAMES = 100, CUT = 90 };

static const int origins[] = {3, 40, 47, 48};
static int steps_measured, legs_walked, legs_until_cancelled;

typedef struct {
    RvCheckpoint leg;
    int total;                 /* Of the frames' numbers on the way. */
    int totals[RV_LEG_FRAMES]; /* The same at each frame. */
} Checkpoint;

static RvResult *measure(RvSource *source G_GNUC_UNUSED, const void *frame, GError **error G_GNUC_UNUSED)
{
    steps_measured++;
    RvResult *result = rv_result_new(1);
    result->images[0] = rv_image_new_filled(1, 1, (float)*(const int *)frame);
    return result;
}

static gboolean advance(const RvRun *run, const RvWalk *walk G_GNUC_UNUSED, const void *previous, void *data,
                        GError **error)
{
    static const RvSharedWork measuring = {.id = "measure", .arguments_size = sizeof(int), .make = measure};
    Checkpoint *checkpoint = data;
    checkpoint->total = previous ? ((const Checkpoint *)previous)->total : 0;
    for (int i = 0; i < abs(checkpoint->leg.to - checkpoint->leg.from) && !checkpoint->leg.is_last; i++) {
        const int frame = checkpoint->leg.from + (i + 1) * checkpoint->leg.direction;
        g_autoptr(RvResult) step = rv_run_share(run, &measuring, &frame, error);
        if (!step)
            return FALSE;
        checkpoint->total += (int)step->images[0]->data[0];
        checkpoint->totals[i] = checkpoint->total;
        checkpoint->leg.is_last = frame == CUT - 1;
    }
    legs_walked++;
    if (--legs_until_cancelled == 0)
        g_cancellable_cancel(g_cancellable_get_current());
    return TRUE;
}

static gboolean run_sums(RvRun *run, GError **error)
{
    static const RvDetailsType type = {.size = sizeof(Checkpoint)};
    static const RvAnalysis summing = {
        .id = "sum", .activity = "Summing", .details = &type, .advance = advance};
    RvWalk walks[G_N_ELEMENTS(origins)];
    for (gsize i = 0; i < G_N_ELEMENTS(origins); i++)
        walks[i] = (RvWalk){.origin = origins[i]};
    const gboolean done = rv_run_analyse(run, &summing, walks, G_N_ELEMENTS(walks), error);
    run->result->images[0] = rv_image_new(G_N_ELEMENTS(walks), 1, 1);
    for (gsize i = 0; i < G_N_ELEMENTS(walks); i++) {
        const Checkpoint *checkpoint = rv_result_details(walks[i].checkpoint, &type);
        if (done && checkpoint)
            run->result->images[0]->data[i] =
                (float)checkpoint->totals[abs(run->frame - checkpoint->leg.from) - 1];
        rv_result_unref(walks[i].checkpoint);
    }
    return done;
}

static gboolean run_number(RvRun *run, GError **error G_GNUC_UNUSED)
{
    run->result->images[0] = rv_image_new_filled(run->width, run->height, (float)run->frame);
    return TRUE;
}

static gboolean run_mirrored(RvRun *run, GError **error)
{
    run->result->images[0] = rv_run_fetch_image(run, 0, FRAMES - 1 - run->frame, error);
    return run->result->images[0] != NULL;
}

static const RvOutput outputs[] = {{"out", "", RV_KIND_AMOUNT}, {0}};
static const RvStageClass sums = {
    .id = "sums", .outputs = outputs, .plan = rv_plan_reading_frame, .run = run_sums};
static const RvStageClass number = {
    .id = "number", .outputs = outputs, .full_size = TRUE, .plan = rv_plan_reading_frame, .run = run_number};
static const RvStageClass mirrored = {.id = "mirrored",
                                      .inputs = (const RvInput[]){{"number", .any_frame = TRUE}, {0}},
                                      .outputs = outputs,
                                      .full_size = TRUE,
                                      .run = run_mirrored};

static RvPipeline pipeline;
static RvSource *source;

static RvImage *make(const RvEvaluator *evaluator, const char *layer, int frame)
{
    g_autoptr(RvSettings) settings = rv_settings_new(pipeline);
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source, frame);
    g_autoptr(RvResult) result =
        rv_evaluate(evaluator, rv_plan_add(plan, rv_pipeline_find_layer(pipeline, layer), 32 * 24), NULL);
    return result ? rv_image_ref(result->images[0]) : NULL;
}

static int sum_up_to(int last)
{
    return last * (last + 1) / 2;
}

static void check_sums(RvCache *cache, int frame)
{
    g_autoptr(RvImage) made = make(&(RvEvaluator){.cache = cache}, "sums", frame);
    for (gsize i = 0; i < G_N_ELEMENTS(origins); i++) {
        const int sum = frame > origins[i] ? sum_up_to(frame) - sum_up_to(origins[i])
                                           : sum_up_to(origins[i] - 1) - sum_up_to(frame - 1);
        g_assert_cmpfloat(made->data[i], ==, frame < CUT ? sum : 0);
    }
}

static gboolean is_origin(int frame)
{
    gboolean found = FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(origins); i++)
        found |= origins[i] == frame;
    return found;
}

/* The small cache keeps losing checkpoints. */
static void test_any_order_gives_the_same(void)
{
    g_autoptr(RvCache) large = rv_cache_new(1 << 24);
    g_autoptr(RvCache) small = rv_cache_new(4000);
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < 300; i++) {
        const int frame = g_rand_int_range(random, 0, FRAMES);
        if (!is_origin(frame))
            check_sums(i % 2 ? large : small, frame);
    }
}

static void note_progress(const char *activity G_GNUC_UNUSED, double fraction, gpointer latest)
{
    g_assert_cmpfloat(fraction, >, *(double *)latest);
    *(double *)latest = fraction;
}

/* The cache holds the steps of one leg, but not those of the whole way. */
static void test_walks_share_their_steps(void)
{
    g_autoptr(RvCache) cache = rv_cache_new(14000);
    double progress = 0;
    steps_measured = 0;
    rv_image_unref(make(&(RvEvaluator){.cache = cache, .progress = {note_progress, &progress}}, "sums", 79));
    g_assert_cmpint(steps_measured, ==, 79 - origins[0]);
    g_assert_cmpfloat(progress, ==, 1);
}

static void test_a_cancelled_walk_goes_on(void)
{
    /* To frame 79 the four walks have 5, 3, 2 and 2 legs. */
    enum { LEGS = 12 };
    g_autoptr(RvCache) cache = rv_cache_new(1 << 24);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    legs_walked = 0;
    legs_until_cancelled = 7;
    g_cancellable_push_current(cancellable);
    g_assert_null(make(&(RvEvaluator){.cache = cache}, "sums", 79));
    g_cancellable_pop_current(cancellable);
    check_sums(cache, 79);
    g_assert_cmpint(legs_walked, ==, LEGS + 1);
}

static void test_full_size_reads_other_frames(void)
{
    g_autoptr(RvCache) cache = rv_cache_new(1 << 24);
    g_autoptr(RvImage) made = make(&(RvEvaluator){.cache = cache}, "mirrored", 10);
    g_assert_cmpint(made->width, ==, 32);
    g_assert_cmpint(made->height, ==, 24);
    g_assert_cmpfloat(made->data[0], ==, 89);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_autofree char *path = rv_test_path("clip.mkv");
    g_free(rv_test_command("ffmpeg -v error -f lavfi -i color=s=64x48 -frames:v %d '%s'", FRAMES, path));
    source = rv_source_open(path, NULL);
    pipeline = rv_pipeline_new(
        (const RvStageSpec[]){{.class = &sums}, {.class = &number}, {.class = &mirrored}, {0}});
    g_test_add_func("/analysis/any-order-gives-the-same", test_any_order_gives_the_same);
    g_test_add_func("/analysis/walks-share-their-steps", test_walks_share_their_steps);
    g_test_add_func("/analysis/a-cancelled-walk-goes-on", test_a_cancelled_walk_goes_on);
    g_test_add_func("/fetching/full-size-reads-other-frames", test_full_size_reads_other_frames);
    return g_test_run();
}
