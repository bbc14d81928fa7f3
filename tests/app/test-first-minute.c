/* What a new user meets first, in the real window: the wiggle, the keys, and what is remembered. */
#include "rv-driver.h"
#include "rv-preferences.h"
#include "rv-recent.h"

static const guint8 white[] = {255, 255, 255}, black[] = {0, 0, 0};

/* Black, with a white right half, and all of it in front of the screen. The edge swings by 7.5 % each way. */
static void open_edge(const RvFixture *f)
{
    g_autofree char *path = rv_test_path("edge.png");
    g_autofree char *map = rv_test_path("near.png");
    g_free(rv_test_command("convert -size 300x200 xc:black xc:white +append 'PNG24:%s'", path));
    g_free(rv_test_command("convert -size 600x200 xc:white '%s'", map));
    rv_driver_open(f->window, path);
    rv_document_set_text(f->document, rv_setting_named("depth.file"), map);
    rv_document_set_text(f->document, rv_setting_named("stereo.parallax"), "10");
    rv_document_set_text(f->document, rv_setting_named("stereo.convergence"), "0");
    rv_driver_click(rv_driver_find(f->window, "show_wiggle"));
    rv_driver_settle(f->window);
}

static void test_the_wiggle_follows_the_pointer(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    open_edge(f);
    /* Seen from the right, what is near moves to the left. */
    rv_driver_point(f->canvas, 0.995, 0.5);
    RV_WAIT_UNTIL(rv_driver_screen_shows(f->canvas, 0.445, 0.5, white, 2));
    g_assert_true(rv_driver_screen_shows(f->canvas, 0.415, 0.5, black, 2));
    rv_driver_point(f->canvas, 0.005, 0.5);
    RV_WAIT_UNTIL(rv_driver_screen_shows(f->canvas, 0.555, 0.5, black, 2));

    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", TRUE, NULL);
    rv_driver_point(f->canvas, 0.006, 0.5);
    RV_WAIT_UNTIL(rv_driver_screen_shows(f->canvas, 0.48, 0.5, white, 2));
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
}

static gboolean starts_with(const char *layer, const char *format)
{
    RvWindow *window = rv_driver_new_window();
    rv_driver_open(window, RV_CUP);
    const RvSettings *settings = rv_document_get_settings(rv_window_get_document(window));
    const RvSetting setting = rv_parameters()->stereo.format;
    const gboolean does =
        rv_layer_id_equal(rv_preview_get_layer(rv_window_get_preview(window)), rv_layer_named(layer)) &&
        g_str_equal(setting.parameter->choices[(int)rv_settings_number(settings, setting)].id, format);
    gtk_window_destroy(GTK_WINDOW(window));
    return does;
}

static void test_watching_is_remembered(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_settings_reset(rv_preferences(), "watching");
    g_assert_true(starts_with("stereo.wiggle", "anaglyph"));
    rv_driver_open_cup(f);
    rv_driver_click(rv_driver_find(f->window, "show_stereo"));
    gtk_drop_down_set_selected(GTK_DROP_DOWN(rv_driver_find(f->window, "format_chooser")), 1);
    g_assert_true(starts_with("stereo", "green-magenta"));
}

static void note_sketch(int *sketches, const RvDelivery *delivery)
{
    *sketches += delivery->target.step->plan == delivery->plan->sketch;
}

static void test_another_effort_keeps_the_depth_meanwhile(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    int sketches = 0;
    g_signal_connect_swapped(f->preview, "delivered", G_CALLBACK(note_sketch), &sketches);
    rv_driver_open_sample(f);
    g_assert_cmpint(sketches, >, 0);
    sketches = 0;
    rv_document_set_text(f->document, rv_parameters()->working.effort, "draft");
    rv_driver_settle(f->window);
    g_assert_cmpint(sketches, ==, 0);
    g_assert_null(rv_driver_find(f->window, "busy_tag"));
    g_signal_handlers_disconnect_by_data(f->preview, &sketches);
}

static void count_wiggles(int *count, const RvLiveFrame *live)
{
    *count += live->wiggle != NULL;
}

static void test_keys(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *clip = rv_driver_make_clip("keys.mkv", 30);
    rv_document_set_method(f->document, rv_method_find("ramp", NULL));
    rv_driver_open(f->window, clip);
    GtkWidget *text = rv_driver_find_type(rv_driver_find(f->window, "parallax"), GTK_TYPE_TEXT);
    rv_driver_click(text);
    rv_driver_send("key ctrl+a 1 Return Right Right Right Left");
    RV_WAIT_UNTIL(rv_document_get_frame(f->document) == 2);
    rv_driver_click(text);
    rv_driver_send("key ctrl+a 7 Escape d");
    RV_WAIT_UNTIL(rv_layer_id_equal(rv_preview_get_layer(f->preview), rv_layers()->depth));
    g_assert_cmpfloat(rv_driver_number(f, "stereo.parallax"), ==, 1);
    g_assert_cmpstr(gtk_editable_get_text(GTK_EDITABLE(text)), ==, "1.00");
    rv_driver_press(f, "b");
    rv_driver_drag(f->canvas, 0.45, 0.5, 0.55, 0.5);
    rv_driver_send("key Right");
    RV_WAIT_UNTIL(rv_document_get_frame(f->document) == 3);
    rv_driver_press(f, "Left Escape");

    int wiggles = 0;
    g_signal_connect_swapped(f->preview, "live", G_CALLBACK(count_wiggles), &wiggles);
    rv_driver_click(rv_driver_find(f->window, "show_wiggle"));
    rv_driver_send("key space");
    RV_WAIT_UNTIL(rv_document_get_frame(f->document) == 29 && !rv_preview_is_live(f->preview));
    g_assert_cmpint(wiggles, >, 0);
    g_signal_handlers_disconnect_by_data(f->preview, &wiggles);
}

static guint count_recent(void)
{
    g_autoptr(GPtrArray) files = rv_recent_files(10);
    return files->len;
}

static void test_exports_are_not_recent(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *figure = rv_test_path("figure.png");
    g_object_set(gtk_settings_get_default(), "gtk-recent-files-enabled", TRUE, NULL);
    rv_driver_open_cup(f);
    rv_driver_press(f, "ctrl+g");
    rv_driver_answer_file_dialog(f->window, figure);
    RV_WAIT_UNTIL(g_file_test(figure, G_FILE_TEST_EXISTS) && count_recent() > 0);
    g_assert_cmpuint(count_recent(), ==, 1);

    RvWindow *next = rv_driver_new_window();
    rv_driver_click_label(next, "cup.jpg");
    RV_WAIT_UNTIL(rv_document_get_source(rv_window_get_document(next)));
    gtk_window_destroy(GTK_WINDOW(next));
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    rv_driver_add_test("/first-minute/the-wiggle-follows-the-pointer", NULL,
                       test_the_wiggle_follows_the_pointer);
    rv_driver_add_test("/first-minute/watching-is-remembered", NULL, test_watching_is_remembered);
    rv_driver_add_test("/first-minute/another-effort-keeps-the-depth-meanwhile", NULL,
                       test_another_effort_keeps_the_depth_meanwhile);
    rv_driver_add_test("/first-minute/keys", NULL, test_keys);
    rv_driver_add_test("/first-minute/exports-are-not-recent", "ramp", test_exports_are_not_recent);
    return g_test_run();
}
