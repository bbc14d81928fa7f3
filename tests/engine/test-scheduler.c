/* The stream on toy stages, with no cache to lean on: the windows alone must keep each result just long
 * enough. */
#include "rv-assembly.h"
#include "rv-parallel.h"
#include "rv-run.h"
#include "rv-stream.h"
#include "rv-test.h"

enum { FRAMES = 120 };

static RvFrameWindow window;
static GMutex lock; /* Guards the counts. */
static int runs, alive, most_alive;

static void count_alive(int change)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    alive += change;
    most_alive = MAX(most_alive, alive);
    runs += change > 0;
}

static void note_death(gpointer details G_GNUC_UNUSED)
{
    count_alive(-1);
}

static gboolean run_number(RvRun *run, GError **error G_GNUC_UNUSED)
{
    static const RvDetailsType mortal = {.size = 1, .clear = note_death};
    rv_result_add_details(run->result, &mortal);
    count_alive(1);
    run->result->images[0] = rv_image_new_filled(1, 1, (float)run->frame);
    return TRUE;
}

static gboolean plan_sum(RvPlanning *planning, GError **error)
{
    planning->windows[0] = window;
    return rv_plan_reading_frame(planning, error);
}

static gboolean run_sum(RvRun *run, GError **error)
{
    RvImage *sum = run->result->images[0] = rv_image_new(1, 1, 1);
    for (int frame = MAX(run->frame - window.before, 0); frame <= MIN(run->frame + window.after, FRAMES - 1);
         frame++) {
        g_autoptr(RvImage) number = rv_run_fetch_image(run, 0, frame, error);
        if (!number)
            return FALSE;
        sum->data[0] += number->data[0];
    }
    return TRUE;
}

static const RvOutput outputs[] = {{"out", "", RV_KIND_AMOUNT}, {0}};
static const RvStageClass number_class = {
    .id = "number", .outputs = outputs, .plan = rv_plan_reading_frame, .run = run_number};
static const RvStageClass sum_class = {.id = "sum",
                                       .inputs = (const RvInput[]){{"number.out", .any_frame = TRUE}, {0}},
                                       .outputs = outputs,
                                       .plan = plan_sum,
                                       .run = run_sum};
static RvPipeline pipeline;

typedef struct {
    RvSource *source;
    RvSettings *settings;
    int stride;
} Way;

static int frame_at(gint64 position, gconstpointer data)
{
    const int stride = ((const Way *)data)->stride;
    return position >= FRAMES ? -1 : (int)(stride > 0 ? position : FRAMES - 1 - position);
}

static void make(RvVisit *visit, gint64 position G_GNUC_UNUSED, int frame, gpointer data)
{
    const Way *way = data;
    g_autoptr(RvPlan) plan = rv_plan_new(way->settings, way->source, frame);
    const RvStep *step = rv_plan_add(plan, (RvLayerId){pipeline[1]}, RV_FULL_SIZE);
    const RvEvaluator evaluator = rv_visit_begin(visit, plan);
    g_autoptr(RvResult) result = rv_evaluate(&evaluator, step, NULL);
    const int first = MAX(frame - window.before, 0), last = MIN(frame + window.after, FRAMES - 1);
    /* The stream may have been stopped. */
    if (result)
        g_assert_cmpint((int)result->images[0]->data[0], ==, (first + last) * (last - first + 1) / 2);
}

static void test_windows_decide_how_long_results_live(void)
{
    enum { REACH = 5 };
    g_autofree char *path = rv_test_path("clip.mkv");
    g_free(rv_test_command("ffmpeg -v error -f lavfi -i color=s=16x16 -frames:v %d -c:v ffv1 '%s'", FRAMES,
                           path));
    g_autoptr(RvSource) source = rv_source_open(path, NULL);
    g_autoptr(RvSettings) settings = rv_settings_new(pipeline);
    g_autoptr(RvCache) cache = rv_cache_new(0);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int trial = 0; trial < 24; trial++) {
        window = (RvFrameWindow){g_rand_int_range(random, 1, 12), g_rand_int_range(random, 1, 12)};
        runs = most_alive = 0;
        rv_parallel_set_threads(1 + trial % 4);
        Way way = {source, settings, trial % 3 ? 1 : -1};
        RvStream *stream = rv_stream_start(
            cache, 1 << 20,
            &(RvStreamJob){source, way.stride, frame_at, make, REACH, .is_led = TRUE, .data = &way});
        for (int position = 0; position < FRAMES; position++)
            make(rv_stream_lead(stream, position), position, frame_at(position, &way), &way);
        rv_stream_free(stream);
        g_assert_cmpint(runs, ==, FRAMES);
        /* A thread that falls behind holds the rest back, for as long as it likes. */
        if (trial % 4 == 0)
            g_assert_cmpint(most_alive, ==, window.before + window.after + 1);
        g_assert_cmpint(alive, ==, 0);
    }
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    pipeline = rv_pipeline_new((const RvStageSpec[]){{.class = &number_class}, {.class = &sum_class}, {0}});
    g_test_add_func("/scheduler/windows-decide-how-long-results-live",
                    test_windows_decide_how_long_results_live);
    return g_test_run();
}
