/* A thousand quick changes, seeks and reopenings against the worker, then an export and a playback. It needs
 * no display, and no network runs, so that it also suits ThreadSanitizer. */
#include "rv-parallel.h"
#include "rv-player.h"
#include "rv-test-document.h"
#include "rv-test.h"
#include "rv-video-export.h"

#include <glib/gstdio.h>

static void keep_canvas(RvLayer **shown, const RvDelivery *delivery)
{
    if (delivery->target.purpose == RV_FOR_CANVAS)
        rv_layer_replace(shown, delivery->layer);
}

static void settle(RvPreview *preview)
{
    while (!rv_preview_is_settled(preview))
        g_main_context_iteration(NULL, TRUE);
}

static GFile *make_source(const char *name, int frames)
{
    g_autofree char *path = rv_test_path(name);
    g_free(rv_test_command("ffmpeg -v error -y -f lavfi -i testsrc2=s=160x96 -frames:v %d -g 8 '%s'", frames,
                           path));
    return g_file_new_for_path(path);
}

static void fidget(RvPreview *preview, GRand *random, GFile *const *sources)
{
    static const char *const sliders[] = {"stereo.parallax", "stereo.convergence", "fusion.floor",
                                          "defocus.spread",  "height.sigma",       "guidance.scale"};
    static const char *const methods[] = {"auto", "cues", "linear", "colour"}, *const layers[] = {
                                                                                   "stereo", "depth",
                                                                                   "fusion.variance", "flow",
                                                                                   "flicker"};
    RvDocument *document = rv_preview_get_document(preview);
    const int kind = g_rand_int_range(random, 0, 20), pick = g_rand_int_range(random, 0, 60);
    const RvSetting slider = rv_setting_named(sliders[pick % G_N_ELEMENTS(sliders)]);
    if (kind < 9)
        rv_document_set_number(document, slider,
                               g_rand_double_range(random, slider.parameter->low, slider.parameter->high));
    else if (kind < 15)
        rv_document_set_frame(document, pick);
    else if (kind == 15)
        rv_test_open(document, sources[pick % 3 == 0]);
    else if (kind == 16)
        rv_document_set_method(document, rv_method_find(methods[pick % G_N_ELEMENTS(methods)], NULL));
    else if (kind == 17)
        rv_preview_set_layer(preview, rv_layer_named(layers[pick % G_N_ELEMENTS(layers)]));
    else if (kind == 18)
        rv_document_end_drag(document);
    else
        rv_document_undo(document);
}

static void assert_is_fresh(const RvLayer *shown, RvDocument *document)
{
    g_autoptr(RvLayer) expected =
        rv_test_layer(rv_document_get_source(document), rv_document_get_frame(document),
                      rv_document_get_settings(document), "stereo");
    g_assert_cmpmem(shown->picture->rgba8, 4 * shown->width * shown->height, expected->picture->rgba8,
                    4 * 160 * 96);
}

static void test_fidgeting(void)
{
    g_autofree char *model = rv_test_path("dinov2-small");
    g_unlink(model);
    g_autoptr(GFile) clip = make_source("clip.mp4", 60);
    g_autoptr(GFile) still = make_source("still.png", 1);
    g_autoptr(RvDocument) document = rv_document_new();
    g_autoptr(RvPreview) preview = rv_preview_new(document);
    g_autoptr(RvLayer) shown = NULL;
    g_signal_connect_swapped(preview, "delivered", G_CALLBACK(keep_canvas), (gpointer)&shown);
    rv_preview_set_zoom(preview, 1);
    rv_preview_set_wants_thumbnails(preview, TRUE);
    rv_test_open(document, clip);
    settle(preview);

    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < 1000; i++) {
        fidget(preview, random, (GFile *[]){clip, still});
        g_usleep(g_rand_int_range(random, 0, 4000));
        while (g_main_context_iteration(NULL, FALSE))
            continue;
    }
    /* No cancelled or stale work may have stayed behind. */
    rv_test_open(document, clip);
    rv_preview_set_layer(preview, rv_layer_named("stereo"));
    settle(preview);
    assert_is_fresh(shown, document);

    /* A source that vanishes gives errors, or what is still open. */
    g_assert_true(g_file_delete(clip, NULL, NULL));
    for (int frame = 59; frame >= 0; frame -= 20) {
        rv_document_set_frame(document, frame);
        settle(preview);
    }
}

/* Returns a hash of its frames. */
static char *export_video(const RvSource *source, const RvSettings *settings, const char *path, int threads)
{
    rv_parallel_set_threads(threads);
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source, 0);
    g_autoptr(RvCache) cache = rv_cache_new(rv_video_cache_budget(settings));
    if (threads > 1)
        rv_pipeline_use_disk(cache);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    const RvFrameRun video = {0, source->extent.frames - 1, {"ffv1", RV_QUALITY_UNSAID}, .notes = notes};
    const RvExport export = {rv_layer_named("stereo"), .path = path, .overwrite = TRUE};
    g_autoptr(GError) error = NULL;
    rv_export_video(&(RvEvaluator){cache}, plan, &export, 1, &video, "", &error);
    g_assert_no_error(error);
    rv_parallel_set_threads(0);
    return rv_test_command("ffmpeg -v error -i '%s' -f md5 -", path);
}

/* On one thread without the disk, then on many into it, and on many from it. */
static void test_exporting(void)
{
    g_autoptr(GFile) clip = make_source("exported.mp4", 110);
    g_autoptr(RvSource) source = rv_source_open(g_file_peek_path(clip), NULL);
    g_autoptr(RvSettings) settings =
        rv_test_settings("auto", "network.model=none", "stereo.format=half-sbs", NULL);
    g_autofree char *path = rv_test_path("out.mkv");
    g_autofree char *alone = export_video(source, settings, path, 1);
    for (int i = 0; i < 2; i++) {
        g_autofree char *shared = export_video(source, settings, path, 8);
        g_assert_cmpstr(shared, ==, alone);
    }
}

static void count_frame(int *count)
{
    ++*count;
}

static void test_playing(void)
{
    g_autoptr(GFile) clip = make_source("played.mp4", 60);
    g_autoptr(RvDocument) document = rv_document_new();
    g_autoptr(RvPreview) preview = rv_preview_new(document);
    g_autoptr(RvPlayer) player = rv_player_new(preview);
    int shown = 0;
    g_signal_connect_swapped(preview, "live", G_CALLBACK(count_frame), &shown);
    rv_document_set_text(document, rv_setting_named("network.model"), "none");
    rv_preview_set_layer(preview, rv_layer_named("stereo"));
    rv_test_open(document, clip);
    settle(preview);
    g_object_set(player, "looping", TRUE, NULL);
    for (int direction = 1; direction >= -1; direction -= 2) {
        rv_player_shuttle(player, direction);
        shown = 0;
        while (shown < 70) {
            rv_document_set_number(document, rv_setting_named("stereo.parallax"), shown < 35 ? 2 : 3);
            g_main_context_iteration(NULL, TRUE);
        }
        rv_player_stop(player);
    }
    /* Playing leaves nothing behind that a still frame would show. */
    rv_preview_set_zoom(preview, 1);
    g_autoptr(RvLayer) still = NULL;
    g_signal_connect_swapped(preview, "delivered", G_CALLBACK(keep_canvas), (gpointer)&still);
    rv_document_set_frame(document, rv_document_get_frame(document) == 20 ? 21 : 20);
    settle(preview);
    assert_is_fresh(still, document);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_func("/stress/fidgeting", test_fidgeting);
    g_test_add_func("/stress/exporting", test_exporting);
    g_test_add_func("/stress/playing", test_playing);
    return g_test_run();
}
