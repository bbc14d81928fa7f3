/* A key holds all that a result depends on and nothing else: after any edit, what comes from the cache equals
 * a fresh result, and the other shot's results are still used. */
#include "rv-picture-file.h"
#include "rv-test.h"

enum { WIDTH = 96, HEIGHT = 64, SHOT = 20, FRAMES = 2 * SHOT, ROUNDS = 36 };

typedef struct {
    RvSource *source;
    RvSettings *settings;
    RvCache *cache;
    GRand *random;
    char *maps;
} Video;

static void paint_map(const Video *video, int frame)
{
    g_autofree char *path = g_strdup_printf("%s/%05d.png", video->maps, frame);
    g_autoptr(RvImage) map = rv_test_noise(WIDTH / 8, HEIGHT / 8, 1, g_rand_int(video->random));
    rv_image_rescale(map, (float)g_rand_double_range(video->random, 0.2, 0.8), 0.1f);
    g_assert_true(rv_map_write(map, path, TRUE, NULL));
}

static Video new_video(const char *holds)
{
    g_autofree char *path = rv_test_path("shots.mkv");
    g_free(rv_test_command(
        "ffmpeg -v error -y -f lavfi -i testsrc2=s=%dx%d:d=0.8 -f lavfi -i mandelbrot=s=%dx%d "
        "-lavfi concat -frames:v %d -c:v ffv1 '%s'",
        WIDTH, HEIGHT, WIDTH, HEIGHT, FRAMES, path));
    Video video = {.source = rv_source_open(path, NULL),
                   .settings = rv_test_settings("auto", "network.model=none", "shots.interval=4",
                                                "shots.failure=100", "imported.deviation=40", holds, NULL),
                   .cache = rv_cache_new(1 << 29),
                   .random = g_rand_new_with_seed(13),
                   .maps = rv_test_path("maps")};
    rv_settings_set(video.settings, rv_parameters()->maps[RV_IMPORTED_MAP].file, video.maps);
    for (int frame = 0; frame < FRAMES; frame++)
        paint_map(&video, frame);
    return video;
}

static void clear_video(Video *video)
{
    rv_source_unref(video->source);
    rv_settings_free(video->settings);
    rv_cache_free(video->cache);
    g_rand_free(video->random);
    g_free(video->maps);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Video, clear_video)

static RvResult *make(const Video *video, RvCache *cache, int frame)
{
    g_autoptr(RvPlan) plan = rv_plan_new(video->settings, video->source, frame);
    g_autoptr(GError) error = NULL;
    RvResult *result = rv_evaluate(&(RvEvaluator){.cache = cache},
                                   rv_plan_add(plan, rv_layers()->stereo_parallax, RV_FULL_SIZE), &error);
    g_assert_no_error(error);
    return result;
}

static void add_stroke(const Video *video, int frame)
{
    static const char *const tools[] = {"set", "nearer", "flatten", "trust:height"};
    const char *before = rv_settings_text(video->settings, rv_parameters()->brush.strokes);
    const char *tool = tools[g_rand_int_range(video->random, 0, G_N_ELEMENTS(tools))];
    const int left = g_rand_int_range(video->random, 1, 9);
    g_autofree char *after =
        g_strdup_printf("%s%s%s 0.4 6 %d 0.%d,0.5 0.5,0.6", before, *before ? "; " : "", tool, frame, left);
    rv_settings_set(video->settings, rv_parameters()->brush.strokes, after);
}

static void give_own_stereo(const Video *video, int frame)
{
    const int first = frame / SHOT * SHOT;
    g_autofree char *shots =
        g_strdup_printf("%d-%d %d 0.3; %d-%d 3 0.5", first, first + SHOT - 1,
                        g_rand_int_range(video->random, 1, 9), SHOT - first, 2 * SHOT - first - 1);
    /* The other shot must have that value already, or this would be an edit of both. */
    g_autofree char *other = g_strdup_printf("%d-%d 3 0.5", SHOT - first, 2 * SHOT - first - 1);
    if (strstr(rv_settings_text(video->settings, rv_parameters()->stereo.shots), other))
        rv_settings_set(video->settings, rv_parameters()->stereo.shots, shots);
}

static void move_any_slider(const Video *video)
{
    static const char *const names[] = {"settled.smoothing",   "settled.window",        "shots.interval",
                                        "brush.follow",        "brush.spread",          "fusion.height",
                                        "calibration.dissent", "steady.lost-deviation", "edges.radius"};
    const RvSetting setting =
        rv_setting_named(names[g_rand_int_range(video->random, 0, G_N_ELEMENTS(names))]);
    const double value =
        g_rand_double_range(video->random, setting.parameter->low, MIN(setting.parameter->high, 8));
    rv_settings_set_number(video->settings, setting, value);
}

/* Returns whether it was confined to the shot of @frame. */
static gboolean edit(const Video *video, int frame, gboolean maps_stand_alone)
{
    switch (g_rand_int_range(video->random, 0, 6)) {
    case 0:
    case 1:
        add_stroke(video, frame);
        return TRUE;
    case 2:
    case 3:
        for (int near = frame; near < MIN(frame + 4, (frame / SHOT + 1) * SHOT); near++)
            paint_map(video, near);
        return maps_stand_alone;
    case 4:
        give_own_stereo(video, frame);
        return TRUE;
    default:
        move_any_slider(video);
        return FALSE;
    }
}

static void check_against_fresh(const Video *video, const RvResult *cached, int frame)
{
    g_autoptr(RvCache) empty = rv_cache_new(1 << 28);
    g_autoptr(RvResult) fresh = make(video, empty, frame);
    const int output = rv_layers()->stereo_parallax.output;
    g_assert_cmpfloat(rv_test_largest_difference(cached->images[output], fresh->images[output]), ==, 0);
}

/* Maps of distances share one range, so there a repainted map may reach every frame. */
static void test_random_edits(gconstpointer holds)
{
    g_auto(Video) video = new_video(holds);
    rv_settings_set(video.settings, rv_parameters()->stereo.shots, "0-19 3 0.5; 20-39 3 0.5");
    for (int round = 0; round < ROUNDS; round++) {
        const int edited = g_rand_int_range(video.random, 0, FRAMES), start = edited / SHOT * SHOT;
        const int same = start + g_rand_int_range(video.random, 0, SHOT);
        const int other = SHOT - start + g_rand_int_range(video.random, 0, SHOT);
        rv_result_unref(make(&video, video.cache, same));
        g_autoptr(RvResult) other_before = make(&video, video.cache, other);
        const gboolean is_confined = edit(&video, edited, g_str_has_suffix(holds, "nearness"));
        g_autoptr(RvResult) same_after = make(&video, video.cache, same);
        g_autoptr(RvResult) other_after = make(&video, video.cache, other);
        check_against_fresh(&video, same_after, same);
        check_against_fresh(&video, other_after, other);
        if (is_confined)
            g_assert_true(other_after == other_before);
    }
}

static void test_undoing_finds_the_old_result(void)
{
    g_auto(Video) video = new_video("imported.holds=nearness");
    g_autoptr(RvResult) before = make(&video, video.cache, 6);
    add_stroke(&video, 9);
    g_autoptr(RvResult) painted = make(&video, video.cache, 6);
    rv_settings_set(video.settings, rv_parameters()->brush.strokes, "");
    g_autoptr(RvResult) after = make(&video, video.cache, 6);
    g_assert_true(painted != before && after == before);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_data_func("/keys/random-edits/nearness", "imported.holds=nearness", test_random_edits);
    g_test_add_data_func("/keys/random-edits/distance", "imported.holds=distance", test_random_edits);
    g_test_add_func("/keys/undoing-finds-the-old-result", test_undoing_finds_the_old_result);
    return g_test_run();
}
