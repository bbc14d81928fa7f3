/* Playback in the real window. SDL's disk driver records what would be heard. */
#include "rv-disk-cache.h"
#include "rv-driver.h"
#include "rv-preparer.h"
#include "rv-statistics.h"

#include <glib/gstdio.h>

enum { RATE = 25, FRAMES = 100, SECONDS_AT_FULL_SCALE = 10 };

/* A frame is as grey as twice its number. The first track's samples are a tenth of their time, and the
 * second's the opposite. */
static char *make_clock_video(void)
{
    char *path = rv_test_path("clock.mkv");
    g_free(rv_test_command(
        "ffmpeg -v error -y -f lavfi -i 'color=s=96x64:r=%d,format=gray,geq=40+2*N' -f lavfi -i "
        "'aevalsrc=t/10|t/10:s=44100' "
        "-f lavfi -i 'aevalsrc=-t/10|-t/10' -map 0 -map 1 -map 2 -t %d -c:v ffv1 -c:a pcm_f32le '%s'",
        RATE, FRAMES / RATE, path));
    return path;
}

static float read_last_sample(void)
{
    float sample = 0;
    FILE *file = fopen(g_getenv("SDL_DISKAUDIOFILE"), "rb");
    if (file && fseek(file, -(long)sizeof sample, SEEK_END) == 0)
        g_assert_cmpuint(fread(&sample, sizeof sample, 1, file), ==, 1);
    g_clear_pointer(&file, fclose);
    return sample;
}

typedef struct {
    GArray *leads; /* Of floats: by how many seconds the sound was ahead of each frame shown. */
    float scale;   /* From a sample to its time. */
    int laps, last, drafts, count;
    RvLayer *stereo;
} Watch;

static void watch_frame(Watch *watch, const RvLiveFrame *live)
{
    const int shown = (rv_picture_rgba8(live->picture->picture, 0)[0] - 39) / 2;
    const float heard = watch->scale * read_last_sample(), lead = heard - (float)shown / RATE;
    g_assert_cmpint(shown, ==, live->frame);
    if (heard != 0)
        g_array_append_val(watch->leads, lead);
    watch->laps += shown < watch->last;
    watch->last = shown;
    watch->drafts += live->is_draft;
    watch->count++;
    rv_layer_replace(&watch->stereo, live->stereo);
}

static void start_watching(const RvFixture *f, Watch *watch, float scale)
{
    *watch = (Watch){.leads = g_array_new(FALSE, FALSE, sizeof(float)), .scale = scale};
    g_unlink(g_getenv("SDL_DISKAUDIOFILE"));
    g_signal_connect_swapped(f->preview, "live", G_CALLBACK(watch_frame), watch);
    rv_driver_point(f->canvas, 0.5, 0.5);
    rv_driver_send("key l");
    RV_WAIT_UNTIL(watch->count > 0);
}

/* Returns how far the sound's clock is from the picture's. A busy machine can only make a frame later, never
 * earlier, so the promptest frames tell that, where the median would measure the machine. */
static float stop_watching(const RvFixture *f, Watch *watch)
{
    if (rv_preview_is_live(f->preview))
        rv_driver_press(f, "k");
    g_signal_handlers_disconnect_by_data(f->preview, watch);
    g_autoptr(GArray) leads = watch->leads;
    rv_layer_unref(watch->stereo);
    return leads->len > 0 ? rv_quantile((const float *)(gconstpointer)leads->data, leads->len, 0.15f) : NAN;
}

static void open_clock_video(const RvFixture *f)
{
    g_autofree char *path = make_clock_video();
    g_object_set(rv_viewer_get_state(rv_window_get_viewer(f->window)), "inspecting", FALSE, NULL);
    rv_driver_open(f->window, path);
}

static void test_sound_is_the_clock(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    open_clock_video(f);
    Watch watch;
    rv_document_set_frame(f->document, 60);
    start_watching(f, &watch, SECONDS_AT_FULL_SCALE);
    RV_WAIT_UNTIL(!rv_preview_is_live(f->preview));
    g_assert_cmpfloat(fabsf(stop_watching(f, &watch)), <, 0.04);
    g_assert_cmpint(rv_document_get_frame(f->document), ==, FRAMES - 1);

    /* A loop, of the second track, at half the volume, which is an eighth of the level. */
    rv_document_set_range(f->document, 30, 44);
    rv_driver_press(f, "y");
    GtkWidget *timeline = rv_driver_find(f->window, "timeline");
    g_object_set(gtk_widget_get_template_child(timeline, G_OBJECT_TYPE(timeline), "tracks"), "selected", 1,
                 NULL);
    g_object_set(gtk_widget_get_template_child(timeline, G_OBJECT_TYPE(timeline), "volume"), "value", 0.5,
                 NULL);
    start_watching(f, &watch, -8 * SECONDS_AT_FULL_SCALE);
    RV_WAIT_UNTIL(watch.laps >= 5);
    g_assert_cmpfloat(fabsf(stop_watching(f, &watch)), <, 0.04);
}

static void test_without_a_device(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    open_clock_video(f);
    g_autofree char *recording = g_strdup(g_getenv("SDL_DISKAUDIOFILE"));
    g_unlink(recording);
    g_assert_no_errno(g_mkdir(recording, 0700));
    rv_document_set_frame(f->document, FRAMES - 10);
    rv_driver_press(f, "l");
    g_assert_cmpint(rv_document_get_frame(f->document), ==, FRAMES - 1);
    g_rmdir(recording);
}

static gboolean is_prepared(const RvFixture *f)
{
    g_autoptr(RvCache) cache = rv_cache_new(1 << 24);
    rv_pipeline_use_disk(cache);
    for (int frame = 0; frame < FRAMES; frame++) {
        g_autoptr(RvPlan) plan =
            rv_plan_new(rv_document_get_settings(f->document), rv_document_get_source(f->document), frame);
        if (!rv_depth_is_ready(&(RvEvaluator){cache}, plan, frame))
            return FALSE;
    }
    return TRUE;
}

static void test_an_idle_window_finishes_the_depth(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_document_set_text(f->document, rv_parameters()->network.model, "none");
    g_assert_true(rv_disk_cache_set_budget(0, NULL));
    open_clock_video(f);
    Watch watch;
    start_watching(f, &watch, 0);
    RV_WAIT_UNTIL(watch.drafts > 0);
    stop_watching(f, &watch);

    g_assert_true(rv_disk_cache_set_budget(1, NULL));
    rv_document_set_text(f->document, rv_parameters()->edges.radius, "1");
    RV_WAIT_UNTIL(is_prepared(f));
    rv_document_set_frame(f->document, 0);
    start_watching(f, &watch, 0);
    rv_document_set_text(f->document, rv_parameters()->stereo.format, "sbs");
    RV_WAIT_UNTIL(watch.stereo->width == 2 * 96);
    stop_watching(f, &watch);
    g_assert_cmpint(watch.drafts, ==, 0);
}

static GtkWidget *find_screen(void)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (const GList *window = windows; window; window = window->next)
        if (!g_strcmp0(gtk_window_get_title(window->data), "Stereo Screen") &&
            gtk_widget_get_mapped(window->data))
            return window->data;
    return NULL;
}

/* The video is narrower than the screen, so each eye has bars at both of its sides. */
static void test_a_screen_of_its_own(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    open_clock_video(f);
    rv_document_set_text(f->document, rv_parameters()->stereo.format, "half-sbs");
    rv_document_set_frame(f->document, 50);
    rv_driver_press(f, RV_KEY_F12);
    RV_WAIT_UNTIL(find_screen() &&
                  rv_driver_screen_shows(find_screen(), 0.25, 0.5, (const guint8[]){140, 140, 140}, 2));
    g_assert_true(rv_driver_screen_shows(find_screen(), 0.53, 0.5, (const guint8[]){140, 140, 140}, 2));
    g_assert_true(rv_driver_screen_shows(find_screen(), 0.49, 0.5, (const guint8[]){0, 0, 0}, 0));
    g_assert_true(rv_driver_screen_shows(find_screen(), 0.51, 0.5, (const guint8[]){0, 0, 0}, 0));
    rv_driver_send("key l");
    RV_WAIT_UNTIL(rv_driver_screen_shows(find_screen(), 0.75, 0.5, (const guint8[]){238, 238, 238}, 2));
    rv_driver_send("key Escape");
    RV_WAIT_UNTIL(!find_screen());
}

static void test_preferences(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autoptr(GBytes) bytes = g_bytes_new("depth", 5);
    g_assert_true(rv_disk_cache_set_budget(1, NULL));
    const RvDiskPlace place = {.file = 3, .key = 7};
    rv_disk_cache_write(place, bytes, NULL);
    g_assert_true(rv_disk_cache_has(place));
    rv_driver_act(f->window, "win.preferences", NULL);
    RV_WAIT_UNTIL(rv_driver_find_dialog(f->window));
    GtkWindow *dialog = rv_driver_find_dialog(f->window);
    rv_driver_click_label(dialog, "Empty");
    RV_WAIT_UNTIL(!rv_disk_cache_has(place));
    rv_driver_click(rv_driver_find(dialog, "is_on"));
    RV_WAIT_UNTIL(!rv_disk_cache_is_on());
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_autofree char *recording = rv_test_path("heard.raw");
    g_setenv("SDL_AUDIODRIVER", "disk", TRUE);
    g_setenv("SDL_DISKAUDIOFILE", recording, TRUE);
    rv_driver_add_test("/playing/sound-is-the-clock", "ramp", test_sound_is_the_clock);
    rv_driver_add_test("/playing/without-a-device", "ramp", test_without_a_device);
    rv_driver_add_test("/playing/an-idle-window-finishes-the-depth", "auto",
                       test_an_idle_window_finishes_the_depth);
    rv_driver_add_test("/playing/a-screen-of-its-own", "ramp", test_a_screen_of_its_own);
    rv_driver_add_test("/playing/preferences", NULL, test_preferences);
    return g_test_run();
}
