/* What the window writes, and shows, is what was asked for. */
#include "rv-driver.h"
#include "rv-job-bar.h"
#include "rv-still.h"

static int grey_of(const char *path)
{
    g_autoptr(RvPicture) picture = rv_still_read(path, NULL);
    g_assert_nonnull(picture);
    return rv_picture_rgba8(picture, 20)[4 * 20];
}

/* The canvas is kept at the frame before, as it is while a frame computes. */
static void test_layer_of_a_frame_not_yet_shown(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *clip = rv_driver_make_clip("greys.mkv", 50);
    g_autofree char *path = rv_test_path("layer.png");
    rv_driver_open(f->window, clip);
    rv_driver_choose_stage(f, "working");
    g_signal_handlers_block_matched(f->preview, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL,
                                    rv_window_get_viewer(f->window));
    rv_document_set_frame(f->document, 40);
    rv_driver_act(f->window, "win.export-layer", NULL);
    rv_document_set_frame(f->document, 10);
    rv_driver_answer_file_dialog(f->window, path);
    RV_WAIT_UNTIL(g_file_test(path, G_FILE_TEST_EXISTS));
    g_assert_cmpint(abs(grey_of(path) - 160), <=, 1);
}

static char *export_and_wait(const RvFixture *f, const char *name)
{
    char *path = rv_test_path(name);
    rv_driver_export_to(f->window, path);
    RV_WAIT_UNTIL(g_file_test(path, G_FILE_TEST_EXISTS));
    return path;
}

static void test_the_audience_is_remembered(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *clip = rv_driver_make_clip("remembered.mkv", 5);
    rv_driver_open_cup(f);
    rv_driver_press(f, "ctrl+e");
    GtkWindow *dialog = rv_driver_export_dialog(f->window);
    rv_driver_screenshot(f, "export-own");
    rv_driver_choose(dialog, "audience", "vision-pro");
    g_assert_null(rv_driver_find(dialog, "content"));
    rv_driver_click(rv_driver_find(dialog, "swap"));
    g_autofree char *photo = export_and_wait(f, "spatial.heic");
    g_free(rv_test_command("grep -q ster '%s'", photo));

    rv_driver_open(f->window, clip);
    rv_driver_press(f, "ctrl+e");
    dialog = rv_driver_export_dialog(f->window);
    rv_driver_screenshot(f, "export");
    g_assert_nonnull(
        strstr(gtk_label_get_text(GTK_LABEL(rv_driver_find(dialog, "summary"))), "no spatial video"));
    g_autofree char *video = export_and_wait(f, "for-headset.mkv");
    g_autofree char *facts =
        rv_test_command("ffprobe -v error -show_entries stream=codec_name,width:stream_tags=stereo_mode -of "
                        "default=nw=1:nk=1 '%s'",
                        video);
    g_assert_cmpstr(facts, ==, "hevc\n192\nright_left\n");
}

static void test_every_content(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    static const struct {
        const char *content, *name, *mark;
    } exports[] = {{"depth", "d.npy", "NUMPY"},
                   {"wiggle", "w.gif", "GIF89a"},
                   {"mesh", "m.glb", "glTF"},
                   {"stereo", "s.mpo", "MPF"},
                   {"figure", "f.svg", "<svg"}};
    rv_driver_open_cup(f);
    for (gsize i = 0; i < G_N_ELEMENTS(exports); i++) {
        rv_driver_act(f->window, "win.export", exports[i].content);
        g_autofree char *path = export_and_wait(f, exports[i].name);
        g_free(rv_test_command("grep -q '%s' '%s'", exports[i].mark, path));
    }
}

static void test_closing_during_an_export(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *clip = rv_driver_make_clip("long.mkv", 20000);
    g_autofree char *path = rv_test_path("closed.mp4");
    g_autofree char *pieces = rv_test_path(".closed.mp4.unfinished");
    RvWindow *window =
        g_object_new(RV_TYPE_WINDOW, "application", gtk_window_get_application(GTK_WINDOW(f->window)), NULL);
    /* Static, because it is the main loop that clears it. */
    static RvDocument *document;
    document = rv_window_get_document(window);
    g_object_add_weak_pointer(G_OBJECT(document), (gpointer *)&document);
    gtk_window_present(GTK_WINDOW(window));
    rv_document_set_method(document, rv_method_find("cues", NULL));
    rv_driver_open(window, clip);
    rv_driver_act(window, "win.export", "");
    rv_driver_export_to(window, path);
    RV_WAIT_UNTIL(g_file_test(pieces, G_FILE_TEST_EXISTS));
    rv_driver_act(window, "timeline.play", NULL);
    gtk_window_close(GTK_WINDOW(window));
    rv_driver_answer(window, "Stop the Export?", "Stop and Close");
    RV_WAIT_UNTIL(!document);
    g_autofree char *holders = g_strdup_printf(
        "sh -c 'flock -n %s true 2>/dev/null || test ! -e %s && echo free; true'", pieces, pieces);
    for (gboolean is_free = FALSE; !is_free; rv_driver_pump()) {
        g_autofree char *answer = rv_test_command("%s", holders);
        is_free = *answer != '\0';
    }
    g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

static void test_the_question_ends_with_the_export(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *plain = rv_driver_make_clip("plain.mkv", 20000);
    g_autofree char *clip = rv_test_path("tagged.mkv");
    g_autofree char *path = rv_test_path("stopped.mp4");
    g_free(rv_test_command("ffmpeg -v error -i '%s' -c copy -metadata lens=fisheye '%s'", plain, clip));
    rv_driver_open(f->window, clip);
    rv_driver_act(f->window, "win.export", "");
    GtkWindow *dialog = rv_driver_export_dialog(f->window);
    g_assert_nonnull(strstr(gtk_label_get_text(GTK_LABEL(rv_driver_find(dialog, "summary"))), "LENS"));
    rv_driver_screenshot(f, "export-losses");
    rv_driver_export_to(f->window, path);
    RV_WAIT_UNTIL(rv_driver_find_type(f->window, RV_TYPE_JOB_BAR) && !rv_driver_find_dialog(f->window));
    RvJobBar *bar = RV_JOB_BAR(rv_driver_find_type(f->window, RV_TYPE_JOB_BAR));
    RV_WAIT_UNTIL(rv_job_bar_is_busy(bar));
    gtk_window_close(GTK_WINDOW(f->window));
    g_assert_nonnull(rv_driver_find_dialog(f->window));
    g_signal_emit_by_name(rv_driver_find(bar, "stop"), "clicked");
    RV_WAIT_UNTIL(!rv_job_bar_is_busy(bar));
    g_assert_null(rv_driver_find_dialog(f->window));
}

static const char *notice_of(const RvFixture *f)
{
    rv_driver_settle(f->window);
    GtkWidget *label = rv_driver_find(f->window, "notice_text");
    return label ? gtk_label_get_text(GTK_LABEL(label)) : "";
}

static void test_notices(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *path = rv_test_path("pair.mpo");
    g_free(rv_test_command("sh -c 'convert rose: %s.png; %s convert %s.png -o %s --method ramp'", path,
                           g_getenv("RELIEVO_CLI"), path, path));
    rv_driver_open(f->window, path);
    g_assert_nonnull(strstr(notice_of(f), "stereo already"));
    rv_driver_click(rv_driver_find(f->window, "dismiss_notice"));
    rv_document_set_text(f->document, rv_setting_named("stereo.parallax"), "8");
    g_assert_cmpstr(notice_of(f), ==, "");
    rv_document_undo(f->document);
    rv_driver_act(f->window, "win.sample", NULL);
    g_assert_cmpstr(notice_of(f), ==, "");
    rv_document_set_text(f->document, rv_setting_named("stereo.parallax"), "8");
    rv_driver_settle(f->window);
    g_assert_nonnull(strstr(gtk_widget_get_tooltip_text(rv_driver_find(f->window, "comfort_warning")),
                            "limits of comfort"));
    rv_document_set_text(f->document, rv_setting_named("depth.curve"), "0,0.45 1,0.55");
    rv_driver_settle(f->window);
    g_assert_null(rv_driver_find(f->window, "comfort_warning"));
}

static void test_importing_asks_what_white_means(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *path = rv_test_path("distances.png");
    g_free(rv_test_command("convert -size 60x40 gradient:gray20-white '%s'", path));
    rv_driver_open_cup(f);
    rv_driver_act(f->window, "win.import-map", NULL);
    rv_driver_answer_file_dialog(f->window, path);
    rv_driver_answer(f->window, "Is White Far or Near?", "White Is Far");
    rv_driver_settle(f->window);
    /* Halfway down the distance is 0.6, between 0.2 and 1. */
    g_assert_cmpfloat_with_epsilon(rv_layer_value_at(rv_canvas_get_layer(f->canvas), 0, 0.5f, 0.5f),
                                   (1 / 0.6 - 1) / (5 - 1), 0.01);
}

/* X11 has no fractional scales, so the linker puts this in place of the canvas's question. */
static double pretended_scale = 1;

double __wrap_rv_device_scale(GtkWidget *widget);

double __wrap_rv_device_scale(GtkWidget *widget G_GNUC_UNUSED)
{
    return pretended_scale;
}

static void test_fractional_scale(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    enum { WIDTH = 900, HEIGHT = 600, ROWS = 100 };
    g_autofree char *path = rv_test_path("rows.png");
    g_free(rv_test_command("convert -size 200x%d xc: -fx 'j%%2' 'PNG24:%s'", ROWS, path));
    rv_driver_open(f->window, path);
    rv_driver_choose_stage(f, "source");
    /* As with a screen at 150 %, the buffer is a third finer than the screen. */
    pretended_scale = 0.75;
    rv_canvas_set_zoom(f->canvas, 1);
    rv_driver_settle(f->window);
    GtkSnapshot *snapshot = gtk_snapshot_new();
    double left, top;
    gtk_native_get_surface_transform(GTK_NATIVE(f->window), &left, &top);
    gtk_snapshot_scale(snapshot, 0.75f, 0.75f);
    gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT((float)left, (float)top));
    GTK_WIDGET_GET_CLASS(f->window)->snapshot(GTK_WIDGET(f->window), snapshot);
    pretended_scale = 1;
    GskRenderNode *node = gtk_snapshot_free_to_node(snapshot);
    g_autoptr(GdkTexture) screen = gsk_renderer_render_texture(
        gtk_native_get_renderer(GTK_NATIVE(f->window)), node, &GRAPHENE_RECT_INIT(0, 0, WIDTH, HEIGHT));
    gsk_render_node_unref(node);
    g_autofree guint32 *pixels = g_new(guint32, WIDTH * HEIGHT);
    gdk_texture_download(screen, (guchar *)pixels, 4 * WIDTH);
    double x, y;
    gtk_widget_translate_coordinates(GTK_WIDGET(f->canvas), GTK_WIDGET(f->window),
                                     gtk_widget_get_width(GTK_WIDGET(f->canvas)) / 2.0, 0, &x, &y);
    int alternations = 0;
    for (const guint32 *pixel = pixels + (int)(0.75 * x); pixel + WIDTH < pixels + WIDTH * HEIGHT;
         pixel += WIDTH)
        alternations += (pixel[0] ^ pixel[WIDTH]) == 0xffffff;
    g_assert_cmpint(alternations, ==, ROWS - 1);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    rv_driver_add_test("/exporting/layer-of-a-frame-not-yet-shown", "ramp",
                       test_layer_of_a_frame_not_yet_shown);
    rv_driver_add_test("/exporting/the-audience-is-remembered", "ramp", test_the_audience_is_remembered);
    rv_driver_add_test("/exporting/every-content", "ramp", test_every_content);
    rv_driver_add_test("/exporting/closing-during-an-export", "ramp", test_closing_during_an_export);
    rv_driver_add_test("/exporting/the-question-ends-with-the-export", "cues",
                       test_the_question_ends_with_the_export);
    rv_driver_add_test("/exporting/notices", "ramp", test_notices);
    rv_driver_add_test("/exporting/importing-asks-what-white-means", "ramp",
                       test_importing_asks_what_white_means);
    rv_driver_add_test("/exporting/fractional-scale", "ramp", test_fractional_scale);
    return g_test_run();
}
