/* The real window under Xvfb, driven by the pointer and the keyboard. */
#include "rv-driver.h"
#include "rv-export.h"
#include "rv-picture-file.h"
#include "rv-still.h"

typedef struct {
    RvWindow *window;
    RvDocument *document;
    RvPreview *preview;
    RvCanvas *canvas;
} Fixture;

static void set_up(Fixture *f, gconstpointer method)
{
    f->window = rv_driver_new_window();
    f->document = rv_window_get_document(f->window);
    f->preview = rv_window_get_preview(f->window);
    f->canvas = rv_viewer_get_canvas(rv_window_get_viewer(f->window));
    if (method)
        rv_document_set_method(f->document, rv_method_find(method, NULL));
}

static void tear_down(Fixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_object_add_weak_pointer(G_OBJECT(f->preview), (gpointer *)&f->preview);
    gtk_window_destroy(GTK_WINDOW(f->window));
    RV_WAIT_UNTIL(!f->preview);
}

static double number(const Fixture *f, const char *name)
{
    return rv_settings_number(rv_document_get_settings(f->document), rv_setting_named(name));
}

static void open_sample(const Fixture *f)
{
    rv_driver_click(rv_driver_find(f->window, "sample_button"));
    rv_driver_settle(f->window);
}

static void choose_stage(const Fixture *f, const char *id)
{
    rv_driver_click(rv_driver_find(rv_driver_find(f->window, "stages"), id));
    RV_WAIT_UNTIL(g_str_equal(rv_preview_get_layer(f->preview).stage->id, id));
    rv_driver_settle(f->window);
}

static GtkWidget *control(const Fixture *f, const char *parameter, GType type)
{
    return rv_driver_find_type(rv_driver_find(rv_driver_find(f->window, "parameters"), parameter), type);
}

/* Sky over ground, so that the height cue's answer is known. */
static void open_horizon(const Fixture *f)
{
    g_autofree char *path = rv_test_path("<b>horizon & co.png");
    g_free(rv_test_command("convert -size 400x150 xc:#80b0f0 xc:#306020 -append 'PNG24:%s'", path));
    rv_driver_open(f->window, path);
}

static void test_sample_in_one_click(Fixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    open_sample(f);
    const RvLayer *shown = rv_canvas_get_layer(f->canvas);
    g_autoptr(RvLayer) expected = rv_test_layer(rv_document_get_source(f->document), 0,
                                                rv_document_get_settings(f->document), "stereo.picture");
    g_assert_cmpmem(shown->picture->pixels, shown->width * shown->height * 4, expected->picture->pixels,
                    600 * 400 * 4);
}

static void test_canvas(Fixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    open_horizon(f);
    choose_stage(f, "height");
    RV_WAIT_UNTIL(rv_driver_screen_shows(f->canvas, 0.5, 0.4, rv_colour_map(RV_MAP_MAGMA), 1));
    rv_driver_click(rv_driver_find(f->window, "height.classes"));
    RV_WAIT_UNTIL(rv_driver_screen_shows(f->canvas, 0.5, 0.6, rv_colour_map(RV_MAP_LABELS) + 4, 1));
    rv_driver_point(f->canvas, 0.5, 0.6);
    RV_WAIT_UNTIL(g_str_has_prefix(gtk_label_get_text(GTK_LABEL(rv_driver_find(f->window, "readout"))),
                                   "Ground or floor"));

    graphene_point_t before, after;
    const double fitted = rv_canvas_get_zoom(f->canvas);
    rv_driver_send("click --repeat 3 --delay 20 4");
    RV_WAIT_UNTIL(rv_canvas_get_zoom(f->canvas) > 1.9 * fitted);
    rv_canvas_get_pointer(f->canvas, &before);
    rv_driver_send("mousedown 1 mousemove_relative 30 0 mousemove_relative 30 0 mouseup 1");
    RV_WAIT_UNTIL(
        rv_canvas_get_pointer(f->canvas, &after) &&
        rv_canvas_to_picture(f->canvas, gtk_widget_get_width(GTK_WIDGET(f->canvas)) / 2.0 + 55, 0).x <
            before.x);
    g_assert_cmpfloat_with_epsilon(after.x, before.x, 0.002);
    rv_driver_send("key ctrl+1");
    RV_WAIT_UNTIL(rv_canvas_get_zoom(f->canvas) == 1);
    rv_driver_send("key ctrl+0");
    RV_WAIT_UNTIL(rv_canvas_get_zoom(f->canvas) == fitted);
}

static void note_work(GString *stages, const RvStage *stage)
{
    if (stage)
        g_string_append_printf(stages, "%s ", stage->id);
}

static void test_slider(Fixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    open_sample(f);
    g_autoptr(GString) rerun = g_string_new(NULL);
    g_signal_connect_swapped(f->preview, "working", G_CALLBACK(note_work), rerun);
    GtkWidget *slider = control(f, "convergence", GTK_TYPE_SCALE);
    rv_driver_point(slider, 0.5, 0.5);
    rv_driver_send("mousedown 1");
    for (int step = 1; step <= 3; step++) {
        g_autoptr(RvLayer) before = rv_layer_ref(rv_canvas_get_layer(f->canvas));
        rv_driver_point(slider, 0.5 + 0.1 * step, 0.5);
        RV_WAIT_UNTIL(rv_canvas_get_layer(f->canvas)->picture != before->picture);
    }
    rv_driver_send("mouseup 1");
    rv_driver_settle(f->window);
    g_signal_handlers_disconnect_by_data(f->preview, rerun);
    g_assert_cmpfloat(number(f, "stereo.convergence"), >, 0.6);
    g_assert_cmpuint(g_string_replace(rerun, "stereo ", "", 0), >=, 3);
    g_assert_cmpstr(rerun->str, ==, "");

    rv_driver_click(control(f, "parallax", GTK_TYPE_TEXT));
    rv_driver_send("key ctrl+a 3 period 5 Return");
    RV_WAIT_UNTIL(number(f, "stereo.parallax") == 3.5);
    rv_driver_click(rv_driver_find(control(f, "parallax", GTK_TYPE_BOX), "reset"));
    RV_WAIT_UNTIL(number(f, "stereo.parallax") == 2);
    gtk_window_set_focus(GTK_WINDOW(f->window), NULL);
    rv_driver_send("key ctrl+z");
    RV_WAIT_UNTIL(number(f, "stereo.parallax") == 3.5);
}

static void test_video_and_every_layer(Fixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *path = rv_test_path("clip.mp4");
    g_free(rv_test_command("ffmpeg -v error -y -f lavfi -i testsrc2=s=320x180 -frames:v 41 '%s'", path));
    rv_driver_open(f->window, path);
    rv_driver_click(rv_driver_find(f->window, "timeline"));
    RV_WAIT_UNTIL(rv_document_get_frame(f->document) == 20);
    rv_driver_send("key period");
    RV_WAIT_UNTIL(rv_document_get_frame(f->document) == 21);

    for (RvPipeline stage = rv_pipeline(); *stage; stage++) {
        if (!rv_preview_uses(f->preview, *stage))
            continue;
        choose_stage(f, (*stage)->id);
        const GArray *layers = rv_preview_get_layers(f->preview);
        for (guint i = 0; i < layers->len; i++) {
            const RvLayerId id = g_array_index(layers, RvLayerId, i);
            RV_WAIT_UNTIL(rv_layer_id_equal(rv_preview_get_layer(f->preview), id) &&
                          rv_preview_is_settled(f->preview));
            g_assert_cmpint(rv_canvas_get_layer(f->canvas)->kind, ==, rv_layer_id_output(id)->kind);
            rv_driver_send("key alt+Right");
        }
    }
}

static void test_open_and_export(Fixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *input = rv_test_path("large.png");
    g_autofree char *output = rv_test_path("exported.png");
    g_autoptr(RvPicture) picture = rv_test_picture(1500, 1000);
    g_assert_true(rv_picture_write(picture, input, TRUE, NULL));
    rv_driver_point(f->window, 0.5, 0.9);
    rv_driver_send("key ctrl+o");
    rv_driver_answer_file_dialog(f->window, input);
    rv_driver_settle(f->window);

    rv_driver_point(f->canvas, 0.5, 0.5);
    rv_driver_send("key ctrl+e");
    rv_driver_answer_file_dialog(f->window, output);
    RV_WAIT_UNTIL(g_file_test(output, G_FILE_TEST_EXISTS));
    g_autoptr(RvPicture) exported = rv_still_read(output, NULL);
    g_autoptr(RvLayer) expected = rv_test_layer(rv_document_get_source(f->document), 0,
                                                rv_document_get_settings(f->document), "stereo.picture");
    g_assert_cmpmem(exported->pixels, exported->width * exported->height * 4, expected->picture->pixels,
                    1500 * 1000 * 4);
}

static void test_failures_are_explained(Fixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    open_horizon(f);
    g_assert_cmpstr(gtk_label_get_text(GTK_LABEL(rv_driver_find(f->window, "problem"))), ==,
                    "A still picture has no motion");

    const RvSource *before = rv_document_get_source(f->document);
    g_autofree char *path = rv_test_path("empty.jpg");
    g_file_set_contents(path, "", 0, NULL);
    rv_driver_open(f->window, path);
    RV_WAIT_UNTIL(rv_driver_find_dialog(f->window));
    g_assert_true(
        g_str_has_suffix(adw_message_dialog_get_body(ADW_MESSAGE_DIALOG(rv_driver_find_dialog(f->window))),
                         "empty.jpg: The file is empty"));
    g_assert_true(rv_document_get_source(f->document) == before);
    gtk_window_destroy(rv_driver_find_dialog(f->window));
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add("/window/sample-in-one-click", Fixture, NULL, set_up, test_sample_in_one_click, tear_down);
    g_test_add("/window/canvas", Fixture, "cues", set_up, test_canvas, tear_down);
    g_test_add("/window/slider", Fixture, "cues", set_up, test_slider, tear_down);
    g_test_add("/window/video-and-every-layer", Fixture, "cues", set_up, test_video_and_every_layer,
               tear_down);
    g_test_add("/window/open-and-export", Fixture, "cues", set_up, test_open_and_export, tear_down);
    g_test_add("/window/failures-are-explained", Fixture, "motion", set_up, test_failures_are_explained,
               tear_down);
    return g_test_run();
}
