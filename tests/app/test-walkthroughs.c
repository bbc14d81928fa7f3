/* The three walk-throughs of docs/, step by step in the real window. scripts/screenshots takes their
 * pictures. */
#include "rv-cue-layers.h"
#include "rv-driver.h"
#include "rv-lesson-bar.h"
#include "rv-panel.h"
#include "rv-starter.h"
#include "rv-statistics.h"
#include "rv-test.h"
#include "rv-window.h"

static void click(const RvFixture *f, const char *name)
{
    rv_driver_click(rv_driver_find(f->window, name));
    rv_driver_point(f->canvas, 0.5, 0.5);
    rv_driver_settle(f->window);
}

static const RvLayer *layer_now(const RvFixture *f, const char *name, RvLayer **held)
{
    rv_layer_unref(*held);
    return *held = rv_test_layer(rv_document_get_source(f->document), rv_document_get_frame(f->document),
                                 rv_document_get_settings(f->document), name);
}

static char *export_as(const RvFixture *f, const char *kind, const char *name)
{
    char *path = rv_test_path(name);
    rv_driver_click(rv_driver_find(f->window, "export_button"));
    rv_driver_choose(rv_driver_export_dialog(f->window), "content", kind);
    rv_driver_export_to(f->window, path);
    RV_WAIT_UNTIL(g_file_test(path, G_FILE_TEST_EXISTS));
    return path;
}

static void test_correcting_the_depth(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_cup(f);
    g_autoptr(RvLayer) held = NULL;
    const float before = rv_layer_value_at(layer_now(f, "depth", &held), 0, 0.5f, 0.36f);
    click(f, "brush_button");
    rv_driver_drag(f->canvas, 0.47, 0.36, 0.53, 0.36);
    rv_driver_settle(f->window);
    g_assert_cmpfloat_with_epsilon(rv_layer_value_at(rv_canvas_get_layer(f->canvas), 0, 0.5f, 0.36f), 0.8,
                                   0.02);
    rv_driver_press(f, "Escape ctrl+z");
    g_assert_cmpfloat_with_epsilon(rv_layer_value_at(rv_canvas_get_layer(f->canvas), 0, 0.5f, 0.36f), before,
                                   1e-6);

    rv_driver_press(f, "8");
    rv_driver_drag(rv_driver_find(f->window, "plot"), 0.72, 0.5, 0.72, 0.12);
    rv_driver_settle(f->window);
    g_assert_cmpfloat(rv_layer_value_at(rv_canvas_get_layer(f->canvas), 0, 0.5f, 0.36f), >, before + 0.02f);
    rv_driver_press(f, "ctrl+z 8");
}

static void pick_the_raccoon(const RvFixture *f)
{
    click(f, "objects_button");
    rv_driver_drag(f->canvas, 0.42, 0.03, 0.88, 0.66);
    rv_driver_settle(f->window);
    rv_document_set_text(f->document, rv_setting_named("shaping.keys"), "1 * round=0.4 behind=0.3");
    rv_driver_screenshot(f, "artist-objects");
    click(f, "photo");
    const guint8 *map = rv_colour_map(RV_MAP_MAGMA);
    const graphene_point_t middle = rv_canvas_get_centre(f->canvas);
    const int level =
        rv_round(255 * rv_layer_value_at(rv_canvas_get_layer(f->canvas), 0, middle.x, middle.y));
    g_assert_true(rv_driver_screen_shows(f->canvas, 0.5, 0.5, &map[4L * level], 4));
    rv_driver_press(f, "Escape e h");
    rv_driver_screenshot(f, "artist-risk");
    rv_driver_press(f, "Escape ctrl+0 ctrl+z ctrl+z");
    g_assert_cmpstr(rv_driver_text(f, "objects.list"), ==, "");
}

static void test_artist(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_sample(f);
    click(f, "show_wiggle");
    rv_driver_screenshot(f, "artist-start");
    pick_the_raccoon(f);
    click(f, "brush_button");
    rv_driver_drag(f->canvas, 0.66, 0.82, 0.78, 0.7);
    rv_driver_screenshot(f, "artist-brush");
    rv_driver_press(f, "Escape ctrl+z");
    g_autoptr(RvLayer) held = NULL;
    click(f, "show_stereo");
    click(f, "screen_button");
    rv_driver_drag(f->canvas, 0.5, 0.5, 0.5, 0.5);
    g_assert_cmpfloat_with_epsilon(rv_layer_value_at(layer_now(f, "stereo.parallax", &held), 0, 0.5f, 0.5f),
                                   0, 0.05);

    rv_document_set_text(f->document, rv_setting_named("stereo.parallax"), "6");
    rv_driver_press(f, "Escape 7");
    click(f, "trouble");
    rv_driver_screenshot(f, "artist-comfort");
    click(f, "fit");
    click(f, "float");
    const RvImage *verdicts = layer_now(f, "comfort.verdict", &held)->image;
    g_assert_cmpfloat(rv_mean(verdicts->data, rv_image_area(verdicts)), ==, 0);
    g_assert_cmpfloat(rv_driver_number(f, "stereo.parallax"), >, 2.9);

    rv_driver_press(f, "7");
    rv_driver_settle(f->window);
    g_assert_true(rv_preview_get_layer(rv_window_get_preview(f->window)).stage ==
                  rv_layer_named("stereo").stage);

    g_autofree char *project = rv_test_path("raccoon.relievo");
    rv_driver_press(f, "ctrl+s");
    rv_driver_answer_file_dialog(f->window, project);
    g_autofree char *exported = export_as(f, "stereo", "raccoon.png");
    g_free(rv_test_command("'%s' convert --project '%s' -o '%s.png'", g_getenv("RELIEVO_CLI"), project,
                           project));
    g_free(rv_test_command("cmp '%s' '%s.png'", exported, project));
    g_assert_false(rv_document_is_modified(f->document));
}

static void test_artist_on_video(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    /* Two shots of 20 frames: pans across the sample, and across a rendered street. */
    g_autofree char *home = rv_test_path("");
    g_autofree char *clip = rv_test_path("video.mp4");
    g_autoptr(GBytes) sample = g_resources_lookup_data("/org/relievo/Relievo/sample.jpg", 0, NULL);
    g_autofree char *photo = rv_test_path("raccoon.jpg");
    g_file_set_contents(photo, g_bytes_get_data(sample, NULL), (gssize)g_bytes_get_size(sample), NULL);
    g_free(rv_test_command("'%s' render -o '%s' --kind street --seed 7 --width 600 --height 400",
                           g_getenv("RELIEVO_CLI"), home));
    g_free(rv_test_command(
        "ffmpeg -v error -i '%s' -i '%s/street-7.png' -f lavfi -i sine=d=1.6 -filter_complex "
        "'[0]scale=600:400,loop=19:1,setsar=1[a];[1]loop=24:1,setsar=1[b];[a][b]concat,crop=512:288:4*mod("
        "n\\,20):60,setpts=N/25/TB,fps=25,trim=end_frame=40,format=yuv420p' '%s'",
        photo, home, clip));
    rv_document_set_text(f->document, rv_setting_named("features.patches"),
                         g_getenv("RELIEVO_SCREENSHOTS") ? "588" : "48");
    rv_driver_open(f->window, clip);
    RV_WAIT_UNTIL(rv_measured_script_find_shot(rv_preview_get_script(f->preview), 39, &(RvSpan){0}));
    rv_driver_press(f, "bracketright");
    g_assert_cmpint(rv_document_get_frame(f->document), ==, 20);
    click(f, "own_stereo");
    rv_document_set_number(f->document, rv_setting_named("stereo.parallax"), 3);
    g_assert_cmpstr(rv_settings_text(rv_document_get_settings(f->document), rv_setting_named("stereo.shots")),
                    ==, "20-39 parallax=3");
    rv_driver_press(f, "--repeat 6 comma");
    rv_driver_press(f, "i space");
    RV_WAIT_UNTIL(rv_document_get_frame(f->document) == 39);
    rv_driver_screenshot(f, "artist-video");

    g_autofree char *video = rv_test_path("out.mp4");
    rv_driver_press(f, "ctrl+e");
    rv_driver_export_to(f->window, video);
    RV_WAIT_UNTIL(rv_driver_find(f->window, "outcome"));
    g_autofree char *streams =
        rv_test_command("ffprobe -v error -count_frames -select_streams v -show_entries "
                        "stream=nb_read_frames:format=nb_streams -of csv=p=0 '%s'",
                        video);
    g_assert_cmpstr(streams, ==, "26\n2\n");
}

static gboolean next_step(const RvFixture *f)
{
    if (!gtk_widget_get_sensitive(rv_driver_find(f->window, "next")))
        return FALSE;
    rv_driver_reveal(f, 1);
    return TRUE;
}

static double correlation_with_truth(const RvFixture *f)
{
    g_autoptr(RvLayer) depth = NULL;
    g_autoptr(RvLayer) truth = NULL;
    return rv_correlation(layer_now(f, "fusion", &depth)->image->data,
                          layer_now(f, "truth", &truth)->image->data, 600 * 400);
}

static void test_teacher(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_lesson(f, "3-height.lesson");
    rv_driver_reveal(f, 2);
    rv_driver_drag(f->canvas, 0.24, 0.2, 0.24, 0.85);
    rv_driver_screenshot(f, "teacher-lesson");
    g_assert_true(rv_driver_screen_shows(f->canvas, 0.1, 0.97, (const guint8[]){36, 36, 36}, 2));
    g_assert_cmpfloat(correlation_with_truth(f), >, 0.7);
    next_step(f);
    g_assert_cmpfloat(correlation_with_truth(f), <, 0);

    rv_driver_press(f, "Prior Prior");
    rv_driver_wait_for_scene(f);
    rv_driver_press(f, "s 6");
    rv_driver_drag(rv_driver_find(f->window, "plot"), 0.05, 0.18, 0.05, 0.18);
    g_assert_cmpstr(rv_preview_get_layer(f->preview).stage->id, ==, "source");
    rv_document_set_method(f->document, rv_methods);
    rv_preview_set_layer(f->preview, rv_layer_named("network"));
    rv_driver_press(f, "r");
    rv_driver_drag(f->canvas, 0.5, 0.5, 0.53, 0.55);
    rv_driver_screenshot(f, "teacher-relief");
    g_assert_cmpfloat(rv_canvas_get_arrangement(f->canvas)->relief, >, 0);
    rv_driver_press(f, RV_KEY_F11);
    g_assert_null(rv_driver_find(f->window, "methods"));
    rv_driver_press(f, "Escape Escape");
}

/* What their texts claim is checked without a window. Here every kind of step must get onto the screen. */
static void test_lessons_are_shown(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    static const char *const names[] = {"4-reliability.lesson", "6-comfort.lesson"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        rv_driver_open_lesson(f, names[i]);
        rv_driver_reveal(f, 1);
        int steps = 0;
        do {
            g_assert_nonnull(rv_canvas_get_layer(f->canvas));
            steps++;
        } while (next_step(f));
        g_assert_cmpint(steps, ==, i == 0 ? 4 : 3);
    }
}

static void check_the_sum(const RvFixture *f)
{
    const RvPanel *panel = g_object_get_data(G_OBJECT(rv_driver_find(f->window, "panel")), "panel");
    const char *sum = gtk_label_get_text(panel->words);
    g_auto(GStrv) words = g_strsplit(sum, " ", -1);
    g_assert_cmpuint(g_strv_length(words), ==, 9);
    g_assert_cmpfloat_with_epsilon(g_ascii_strtod(words[0], NULL) * g_ascii_strtod(words[2], NULL) +
                                       g_ascii_strtod(words[4], NULL) * g_ascii_strtod(words[6], NULL),
                                   g_ascii_strtod(words[8], NULL), 0.4);
}

static void test_debugger(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *scene = rv_test_path("scene/street-4.png");
    g_autofree char *truth = rv_test_path("scene/street-4_depth.png");
    g_autofree char *folder = g_path_get_dirname(scene);
    g_free(rv_test_command("'%s' render -o '%s' --kind street --seed 4 --width 600 --height 400",
                           g_getenv("RELIEVO_CLI"), folder));
    rv_driver_open(f->window, scene);
    rv_driver_choose_stage(f, "fusion");
    rv_driver_press(f, "g");
    rv_driver_point(f->canvas, 0.2, 0.1);
    rv_driver_screenshot(f, "debugger-grid");
    const RvArrangement *grid = rv_canvas_get_arrangement(f->canvas);
    g_assert_cmpint(grid->count, ==, 8);
    /* Estimates, variances and weights each get one legend. */
    for (int i = 0; i < grid->count; i++)
        g_assert_cmpint(rv_arrangement_starts_scale(grid, i), ==, i == 0 || i == 4 || i == 6);
    rv_driver_press(f, "g 1");
    rv_driver_drag(f->canvas, 0.3, 0.3, 0.3, 0.3);
    rv_driver_screenshot(f, "debugger-why");
    check_the_sum(f);

    rv_driver_press(f, "ctrl+t");
    rv_driver_answer_file_dialog(f->window, truth);
    RV_WAIT_UNTIL(rv_driver_find_dialog(f->window));
    rv_driver_click_label(rv_driver_find_dialog(f->window), "White Is Far");
    RV_WAIT_UNTIL(rv_driver_find(f->window, "show-errors"));
    rv_driver_press(f, "n");
    g_assert_true(rv_preview_makes(f->preview, rv_layer_named("errors").stage));
    g_autoptr(RvLayer) before = rv_layer_ref(rv_canvas_get_layer(f->canvas));
    rv_document_set_method(f->document, rv_methods);
    rv_driver_screenshot(f, "debugger-truth");
    g_autoptr(RvLayer) after = rv_layer_ref(rv_canvas_get_layer(f->canvas));
    rv_driver_press(f, "x");
    g_assert_cmpfloat_with_epsilon(
        rv_layer_value_at(rv_canvas_get_layer(f->canvas), 0, 0.3f, 0.3f),
        rv_layer_value_at(after, 0, 0.3f, 0.3f) - rv_layer_value_at(before, 0, 0.3f, 0.3f), 1e-6);

    rv_driver_press(f, "x 5");
    rv_driver_click(rv_driver_find(rv_driver_find(rv_driver_find(f->window, "dock"), "height"), "solo"));
    RV_WAIT_UNTIL(!rv_cue_is_on(rv_document_get_settings(f->document), rv_layer_named("network").stage));
    rv_driver_press(f, "2");
    click(f, "logarithmic");
    g_assert_true(rv_canvas_get_layer(f->canvas)->logarithmic);
    g_autofree char *looks = export_as(f, "layer", "looks.png");
    g_autofree char *values = export_as(f, "values", "values.npy");
    g_autofree char *sheet = export_as(f, "sheet", "sheet.png");
    g_autofree char *sizes = rv_test_command("identify -format '%%w %%h ' '%s' '%s'", looks, sheet);
    g_assert_cmpstr(sizes, ==, "600 456 1960 1544 ");
    g_free(rv_test_command(
        "/usr/bin/python3 -c 'import numpy; assert numpy.load(\"%s\").shape == (400, 600)'", values));
}

static void test_front_page(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_sample(f);
    rv_driver_choose_stage(f, "fusion");
    rv_driver_press(f, "w 1");
    rv_driver_screenshot(f, "window");
    g_assert_true(rv_canvas_get_arrangement(f->canvas)->wipes);
    rv_driver_send("keydown f");
    RV_WAIT_UNTIL(rv_canvas_get_arrangement(f->canvas)->wipe == 0);
    rv_driver_send("keyup f");
    RV_WAIT_UNTIL(rv_canvas_get_arrangement(f->canvas)->wipe == 0.5f);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    rv_driver_add_test("/walkthroughs/artist", NULL, test_artist);
    rv_driver_add_test("/walkthroughs/correcting-the-depth", NULL, test_correcting_the_depth);
    rv_driver_add_test("/walkthroughs/artist-on-video", NULL, test_artist_on_video);
    rv_driver_add_test("/walkthroughs/teacher", NULL, test_teacher);
    rv_driver_add_test("/walkthroughs/lessons-are-shown", NULL, test_lessons_are_shown);
    rv_driver_add_test("/walkthroughs/debugger", "cues", test_debugger);
    rv_driver_add_test("/walkthroughs/front-page", "auto", test_front_page);
    return g_test_run();
}
