/* Lessons, figures and the table of scores in the real window. */
#include "rv-driver.h"
#include "rv-scores-window.h"
#include "rv-statistics.h"

static void save_as(const RvFixture *f, const char *path)
{
    rv_driver_answer_file_dialog(f->window, path);
    RV_WAIT_UNTIL(g_file_test(path, G_FILE_TEST_EXISTS));
}

/* Of the second pane, below the sky. */
static float range_of_depth(const RvFixture *f)
{
    const RvImage *depth = rv_canvas_get_arrangement(f->canvas)->panes[1].layer->image;
    const gsize half = rv_image_area(depth) / 2;
    return rv_quantile(depth->data + half, half, 0.9f) - rv_quantile(depth->data + half, half, 0.1f);
}

static void test_a_slider_changes_the_scene(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_lesson(f, "3e-haze.lesson");
    rv_driver_screenshot(f, "teacher-haze");
    g_assert_null(rv_driver_find(f->window, "inspector"));
    g_assert_true(g_str_has_prefix(gtk_label_get_text(GTK_LABEL(rv_driver_find(f->window, "score"))),
                                   "Match with the truth: C = 0.9"));
    const float hazy = range_of_depth(f);
    rv_document_set_number(f->document, rv_setting_find(rv_pipeline(), "haze.patch", NULL), 2);
    gtk_range_set_value(GTK_RANGE(rv_driver_find(f->window, "scene-haze")), -0.1);
    gtk_range_set_value(GTK_RANGE(rv_driver_find(f->window, "scene-haze")), -0.25);
    rv_driver_wait_for_scene(f);
    g_assert_cmpfloat(range_of_depth(f), <, hazy / 3);
    g_assert_cmpfloat(rv_driver_number(f, "haze.patch"), ==, 2);

    g_autofree char *handout = rv_test_path("handout.pdf");
    rv_driver_click(rv_driver_find(f->window, "handout"));
    save_as(f, handout);
    g_autofree char *words = rv_test_command("pdftotext '%s' -", handout);
    g_assert_true(strstr(words, "All these hills") && strstr(words, "takes the snow") &&
                  strstr(words, "C = -0."));
}

static void test_figures_and_numbers(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_lesson(f, "3-height.lesson");
    rv_driver_press(f, "Next");
    rv_driver_wait_for_scene(f);
    static const char *const checks[][3] = {{"figure.pdf", "pdftotext '%s' -", "Profile along a Line"},
                                            {"figure.png", "identify '%s'", "PNG 1648x"},
                                            {"figure.svg", "exiftool '%s'", "image/svg+xml"}};
    for (gsize i = 0; i < G_N_ELEMENTS(checks); i++) {
        g_autofree char *path = rv_test_path(checks[i][0]);
        rv_driver_press(f, "ctrl+g");
        save_as(f, path);
        g_autofree char *report = rv_test_command(checks[i][1], path);
        g_assert_nonnull(strstr(report, checks[i][2]));
    }
    g_autofree char *path = rv_test_path("profile.csv");
    rv_driver_click(rv_driver_find(f->window, "numbers"));
    save_as(f, path);
    g_autofree char *first = rv_test_command("awk -F, '/True depth/ { print $3; exit }' '%s'", path);
    g_assert_cmpfloat_with_epsilon(
        g_ascii_strtod(first, NULL),
        rv_layer_value_at(rv_canvas_get_arrangement(f->canvas)->panes[1].layer, 0, 0, 0.5f), 1e-5);
}

static void test_a_view_becomes_a_step(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_sample(f);
    rv_driver_choose_stage(f, "haze");
    rv_document_set_number(f->document, rv_setting_find(rv_pipeline(), "haze.patch", NULL), 3);
    rv_driver_press(f, "s 2 ctrl+k");
    RV_WAIT_UNTIL(rv_driver_find_dialog(f->window));
    gtk_editable_set_text(GTK_EDITABLE(rv_driver_find(rv_driver_find_dialog(f->window), "step-text")),
                          "Is <this> haze?");
    rv_driver_click_label(rv_driver_find_dialog(f->window), "Choose a Lesson…");
    g_autofree char *path = rv_test_path("course/own.lesson");
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    save_as(f, path);

    rv_document_undo(f->document);
    rv_driver_press(f, "s 2");
    g_autoptr(GFile) file = g_file_new_for_path(path);
    rv_window_open(f->window, file);
    rv_driver_wait_for_scene(f);
    g_assert_cmpstr(gtk_label_get_text(GTK_LABEL(rv_driver_find(rv_driver_lesson_bar(f), "text"))), ==,
                    "Is <this> haze?");
    g_assert_cmpfloat(rv_driver_number(f, "haze.patch"), ==, 3);
    g_assert_cmpint(rv_canvas_get_arrangement(f->canvas)->count, ==, 2);
    g_assert_nonnull(strstr(rv_document_get_source(f->document)->path, "/pictures/"));
}

static void test_a_scene_outlasts_its_lesson(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_lesson(f, "3e-haze.lesson");
    rv_driver_click(rv_driver_find(f->window, "leave_lesson"));
    rv_driver_press(f, "ctrl+k");
    RV_WAIT_UNTIL(rv_driver_find_dialog(f->window));
    rv_driver_click_label(rv_driver_find_dialog(f->window), "Choose a Lesson…");
    g_autofree char *path = rv_test_path("hills.lesson");
    save_as(f, path);
    g_free(rv_test_command("grep -x 'scene=hills 1' '%s'", path));
}

static void test_the_worst_picture_opens(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *folder = rv_test_path("set");
    g_free(rv_test_command("sh -c 'for kind in hills snow; do \"$RELIEVO_CLI\" render -o %s --kind $kind "
                           "--width 150 --height 100; done'",
                           folder));
    RvScoresWindow *scores = rv_scores_window_present(
        GTK_WINDOW(f->window), rv_viewer_get_state(rv_window_get_viewer(f->window)), folder, "distance");
    GtkColumnView *table = GTK_COLUMN_VIEW(rv_driver_find_type(scores, GTK_TYPE_COLUMN_VIEW));
    RV_WAIT_UNTIL(g_list_model_get_n_items(G_LIST_MODEL(gtk_column_view_get_model(table))) == 2);
    g_signal_emit_by_name(table, "activate", 0);
    RV_WAIT_UNTIL(rv_driver_find(f->window, "show-errors"));
    gtk_window_destroy(GTK_WINDOW(scores));
    rv_driver_settle(f->window);
    g_assert_true(g_str_has_suffix(rv_document_get_source(f->document)->path, "snow-1.png"));
    g_assert_cmpint(rv_canvas_get_layer(f->canvas)->kind, ==, RV_KIND_SIGNED);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    rv_driver_add_test("/teaching/a-slider-changes-the-scene", NULL, test_a_slider_changes_the_scene);
    rv_driver_add_test("/teaching/figures-and-numbers", NULL, test_figures_and_numbers);
    rv_driver_add_test("/teaching/a-view-becomes-a-step", "haze", test_a_view_becomes_a_step);
    rv_driver_add_test("/teaching/a-scene-outlasts-its-lesson", NULL, test_a_scene_outlasts_its_lesson);
    rv_driver_add_test("/teaching/the-worst-picture-opens", "haze", test_the_worst_picture_opens);
    return g_test_run();
}
