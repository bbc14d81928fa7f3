/* The real window under Xvfb, driven by the pointer and the keyboard. */
#include "rv-driver.h"
#include "rv-export.h"
#include "rv-picture-file.h"
#include "rv-still.h"
#include "rv-votes.h"

/* Sky over ground, so that the height cue's answer is known. */
static void open_horizon(const RvFixture *f)
{
    g_autofree char *path = rv_test_path("<b>horizon & co.png");
    g_free(rv_test_command("convert -size 400x150 xc:#80b0f0 xc:#306020 -append 'PNG24:%s'", path));
    rv_driver_open(f->window, path);
}

static void test_sample_in_one_click(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_assert_null(rv_driver_find(f->window, "export_button"));
    rv_driver_open_sample(f);
    rv_driver_press(f, "ctrl+1");
    const RvLayer *shown = rv_canvas_get_layer(f->canvas);
    g_autoptr(RvLayer) expected = rv_test_layer(rv_document_get_source(f->document), 0,
                                                rv_document_get_settings(f->document), "stereo.picture");
    g_assert_cmpmem(shown->picture->rgba8, shown->width * shown->height * 4, expected->picture->rgba8,
                    expected->width * expected->height * 4);
}

static void test_canvas(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    open_horizon(f);
    rv_driver_choose_stage(f, "height");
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

static void test_slider(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_cup(f);
    g_autoptr(GString) rerun = g_string_new(NULL);
    g_signal_connect_swapped(f->preview, "working", G_CALLBACK(note_work), rerun);
    GtkWidget *slider = rv_driver_control(f, "convergence", GTK_TYPE_SCALE);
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
    g_assert_cmpfloat(rv_driver_number(f, "stereo.convergence"), >, 0.6);
    g_assert_cmpuint(g_string_replace(rerun, "stereo ", "", 0), >=, 3);
    g_assert_cmpstr(rerun->str, ==, "");

    rv_driver_click(rv_driver_control(f, "parallax", GTK_TYPE_TEXT));
    rv_driver_send("key ctrl+a 3 period 5 Return");
    RV_WAIT_UNTIL(rv_driver_number(f, "stereo.parallax") == 3.5);
    rv_driver_click(rv_driver_find(rv_driver_control(f, "parallax", GTK_TYPE_BOX), "reset"));
    RV_WAIT_UNTIL(rv_driver_number(f, "stereo.parallax") == 2);
    rv_driver_send("key ctrl+z");
    RV_WAIT_UNTIL(rv_driver_number(f, "stereo.parallax") == 3.5);
}

static void test_video_and_every_layer(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *path = rv_test_path("clip.mp4");
    g_free(rv_test_command("ffmpeg -v error -y -f lavfi -i testsrc2=s=320x180 -frames:v 41 '%s'", path));
    rv_driver_open(f->window, path);
    rv_driver_click(rv_driver_find(f->window, "strip"));
    RV_WAIT_UNTIL(rv_document_get_frame(f->document) == 20);
    rv_driver_send("key period");
    RV_WAIT_UNTIL(rv_document_get_frame(f->document) == 21);

    for (RvPipeline stage = rv_pipeline(); *stage; stage++) {
        if (!rv_preview_uses(f->preview, *stage))
            continue;
        rv_driver_choose_stage(f, (*stage)->id);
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

static void test_open_and_export(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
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
    rv_driver_export_to(f->window, output);
    RV_WAIT_UNTIL(g_file_test(output, G_FILE_TEST_EXISTS));
    g_autoptr(RvPicture) exported = rv_still_read(output, NULL);
    g_autoptr(RvLayer) expected = rv_test_layer(rv_document_get_source(f->document), 0,
                                                rv_document_get_settings(f->document), "stereo.picture");
    g_assert_cmpmem(exported->rgba8, exported->width * exported->height * 4, expected->picture->rgba8,
                    1500 * 1000 * 4);
}

static void test_failures_are_explained(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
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

static void test_candidates(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_document_set_text(f->document, rv_setting_named("retrieval.library"), rv_test_library());
    rv_document_set_text(f->document, rv_setting_named("retrieval.count"), "2");
    rv_driver_open_cup(f);
    const RvCandidates before = *rv_votes_candidates(
        rv_votes_of(rv_preview_get_kept_result(f->preview, rv_layer_named("regression"))));
    const RvExampleId best = before.examples[0]->id, second = before.examples[1]->id;
    GtkWidget *strip = rv_driver_find(f->window, "candidates");
    rv_driver_point(f->canvas, 0.5, 0.5);
    RV_WAIT_UNTIL(
        g_str_has_prefix(gtk_label_get_text(GTK_LABEL(rv_driver_find(strip, "caption"))), "weight"));
    rv_driver_click(rv_driver_find(strip, "exclude"));
    RV_WAIT_UNTIL(rv_id_list_has(
        rv_settings_text(rv_document_get_settings(f->document), rv_setting_named("retrieval.excluded")),
        best));
    rv_driver_settle(f->window);
    g_assert_cmpint(
        rv_votes_candidates(rv_votes_of(rv_preview_get_kept_result(f->preview, rv_layer_named("regression"))))
            ->examples[0]
            ->id,
        ==, second);
}

static void test_library_import(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *pairs = rv_test_path("pairs");
    g_autofree char *folder = rv_test_path("grown");
    g_free(rv_test_command("'%s' render -o '%s' --count 2 --width 64 --height 48", g_getenv("RELIEVO_CLI"),
                           pairs));
    g_autoptr(RvLibrary) library = rv_library_open(folder, TRUE, NULL);
    rv_document_set_text(f->document, rv_setting_named("retrieval.library"), folder);
    rv_driver_open_cup(f);
    rv_driver_press(f, "ctrl+l");
    RV_WAIT_UNTIL(rv_driver_find_dialog(f->window));
    GtkWindow *window = rv_driver_find_dialog(f->window);
    RV_WAIT_UNTIL(gtk_widget_get_sensitive(rv_driver_find(window, "import_button")));
    gtk_widget_activate_action(GTK_WIDGET(window), "library.import", "s", "folder");
    rv_driver_answer_file_dialog(window, pairs);
    RV_WAIT_UNTIL(rv_driver_find_dialog(window));
    rv_driver_click_label(rv_driver_find_dialog(window), "White Is Far");
    RV_WAIT_UNTIL(rv_driver_find(window, "outcome"));
    g_autoptr(GPtrArray) examples = rv_library_list(library, NULL);
    g_assert_cmpuint(examples->len, ==, 2);
    gtk_window_destroy(window);
}

static void check_tooltips(GtkWidget *widget, gboolean has_tooltip)
{
    has_tooltip |= gtk_widget_get_tooltip_text(widget) != NULL;
    if (!gtk_widget_get_mapped(widget) || GTK_IS_WINDOW_CONTROLS(widget) || GTK_IS_SCROLLBAR(widget))
        return;
    if (!has_tooltip && (GTK_IS_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) || GTK_IS_RANGE(widget) ||
                         GTK_IS_SWITCH(widget) || GTK_IS_EDITABLE(widget)))
        g_error("a %s in a %s has no tooltip", G_OBJECT_TYPE_NAME(widget),
                G_OBJECT_TYPE_NAME(gtk_widget_get_parent(widget)));
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        check_tooltips(child, has_tooltip);
}

static void test_everything_fits_a_small_screen(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *path = rv_test_path("short.mp4");
    g_free(rv_test_command("ffmpeg -v error -y -f lavfi -i testsrc2=s=96x64 -frames:v 3 '%s'", path));
    rv_driver_open(f->window, path);
    rv_driver_press(f, "w");
    for (int i = 0; i < 16; i++) {
        g_autofree char *keys = g_strdup_printf("%s%d", i == 8 ? "F9 " : "", 1 + i % 8);
        rv_driver_press(f, keys);
        g_test_message("Keys %s", keys);
        rv_driver_check_fits_small_screen(f);
        check_tooltips(GTK_WIDGET(f->window), FALSE);
    }
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    rv_driver_add_test("/window/candidates", "examples", test_candidates);
    rv_driver_add_test("/window/library-import", "cues", test_library_import);
    rv_driver_add_test("/window/everything-fits-a-small-screen", "cues", test_everything_fits_a_small_screen);
    rv_driver_add_test("/window/sample-in-one-click", NULL, test_sample_in_one_click);
    rv_driver_add_test("/window/canvas", "cues", test_canvas);
    rv_driver_add_test("/window/slider", "cues", test_slider);
    rv_driver_add_test("/window/video-and-every-layer", "cues", test_video_and_every_layer);
    rv_driver_add_test("/window/open-and-export", "cues", test_open_and_export);
    rv_driver_add_test("/window/failures-are-explained", "motion", test_failures_are_explained);
    return g_test_run();
}
