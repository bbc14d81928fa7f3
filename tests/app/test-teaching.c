/* Lessons and figures in the real window. */
#include "rv-driver.h"
#include "rv-panel.h"
#include "rv-statistics.h"

static void save_as(const RvFixture *f, const char *path)
{
    rv_driver_answer_file_dialog(f->window, path);
    RV_WAIT_UNTIL(g_file_test(path, G_FILE_TEST_EXISTS));
}

static const char *words_of(const RvFixture *f, const char *name)
{
    GtkWidget *label = rv_driver_find(rv_driver_lesson_bar(f), name);
    return label ? gtk_label_get_text(GTK_LABEL(label)) : NULL;
}

static void move_scene_slider(const RvFixture *f, const char *name, double value)
{
    gtk_spin_button_set_value(
        GTK_SPIN_BUTTON(rv_driver_find_type(rv_driver_find(f->window, name), GTK_TYPE_SPIN_BUTTON)), value);
}

static char *print_handout(const RvFixture *f, gboolean has_answers)
{
    g_autofree char *path = rv_test_path(has_answers ? "answers.pdf" : "questions.pdf");
    /* An earlier test may have left its own. */
    remove(path);
    gtk_widget_activate_action(GTK_WIDGET(f->window), "win.export-handout", "b", has_answers);
    save_as(f, path);
    return rv_test_command("pdftotext '%s' -", path);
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
    g_assert_true(words_of(f, "question") && !words_of(f, "text") && !words_of(f, "score"));
    g_assert_true(rv_canvas_get_arrangement(f->canvas)->count == 1 &&
                  rv_canvas_get_layer(f->canvas)->picture);
    rv_driver_click(rv_driver_find(f->window, "reveal"));
    RV_WAIT_UNTIL(words_of(f, "text"));
    rv_driver_screenshot(f, "teacher-haze");
    g_assert_null(rv_driver_find(f->window, "inspector"));
    g_assert_nonnull(strstr(words_of(f, "score"), "C = 0.9"));
    const float hazy = range_of_depth(f);
    rv_document_set_number(f->document, rv_setting_find(rv_pipeline(), "haze.patch", NULL), 2);
    move_scene_slider(f, "scene-haze", -0.1);
    move_scene_slider(f, "scene-haze", -0.25);
    rv_driver_wait_for_scene(f);
    g_assert_cmpfloat(range_of_depth(f), <, hazy / 3);
    g_assert_cmpfloat(rv_driver_number(f, "haze.patch"), ==, 2);
}

static void test_handouts(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_lesson(f, "4a-conflict.lesson");
    g_autofree char *answers = print_handout(f, TRUE);
    g_assert_true(strstr(answers, "hang upside down") && strstr(answers, "Height says") &&
                  strstr(answers, "C = 0.9") && strstr(answers, "Posterior"));
    g_autofree char *questions = print_handout(f, FALSE);
    g_assert_true(strstr(questions, "hang upside down") && !strstr(questions, "Height says") &&
                  !strstr(questions, "C ="));
}

static void test_the_eyes_follow_the_pointer(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_lesson(f, "3g-disparity.lesson");
    rv_driver_reveal(f, 1);
    rv_driver_point(f->canvas, 0.3, 0.35);
    rv_driver_screenshot(f, "teacher-eyes");
    RvPanel *panel = g_object_get_data(G_OBJECT(rv_driver_find(f->window, "panel")), "panel");
    graphene_point_t pointer;
    RV_WAIT_UNTIL(rv_canvas_get_pointer(f->canvas, &pointer) && graphene_point_equal(&pointer, panel->state));
    g_autoptr(GString) numbers = rv_panel_tabulate(panel);
    g_assert_nonnull(strstr(numbers->str, "This screen\",0,0.5,"));
}

static void test_figures_and_numbers(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_lesson(f, "3-height.lesson");
    rv_driver_reveal(f, 2);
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

static void type_words(const RvFixture *f, const char *field, const char *words)
{
    RV_WAIT_UNTIL(rv_driver_find_dialog(f->window));
    gtk_text_buffer_set_text(
        gtk_text_view_get_buffer(GTK_TEXT_VIEW(rv_driver_find(rv_driver_find_dialog(f->window), field))),
        words, -1);
}

static void test_a_view_becomes_a_step(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_sample(f);
    rv_driver_choose_stage(f, "haze");
    rv_document_set_number(f->document, rv_setting_find(rv_pipeline(), "haze.patch", NULL), 3);
    rv_driver_press(f, "w 2");
    rv_driver_drag(rv_driver_find(f->window, "wipe_slider"), 0.5, 0.5, 0.2, 0.5);
    const float wipe = rv_canvas_get_arrangement(f->canvas)->wipe;
    g_assert_cmpfloat(wipe, <, 0.4);
    rv_canvas_look_at(f->canvas, (graphene_point_t){0.6f, 0.4f}, 4);
    rv_driver_press(f, "ctrl+k");
    type_words(f, "step-text", "Is <this> haze?");
    rv_driver_click_label(rv_driver_find_dialog(f->window), "Choose a Lesson…");
    g_autofree char *path = rv_test_path("course/own.lesson");
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    save_as(f, path);

    rv_document_undo(f->document);
    rv_driver_press(f, "w 2");
    rv_canvas_fit(f->canvas);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    rv_window_open(f->window, file);
    rv_driver_wait_for_scene(f);
    g_assert_cmpstr(gtk_label_get_text(GTK_LABEL(rv_driver_find(rv_driver_lesson_bar(f), "text"))), ==,
                    "Is <this> haze?");
    g_assert_cmpfloat(rv_driver_number(f, "haze.patch"), ==, 3);
    g_assert_cmpint(rv_canvas_get_arrangement(f->canvas)->count, ==, 2);
    g_assert_true(rv_canvas_get_arrangement(f->canvas)->wipes);
    g_assert_cmpfloat_with_epsilon(rv_canvas_get_arrangement(f->canvas)->wipe, wipe, 1e-3);
    g_assert_cmpfloat(rv_canvas_get_zoom(f->canvas), ==, 4);
    g_assert_cmpfloat_with_epsilon(rv_canvas_get_centre(f->canvas).x, 0.6, 0.01);
    g_assert_nonnull(strstr(rv_document_get_source(f->document)->path, "/pictures/"));
}

static void test_a_scene_outlasts_its_lesson(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_lesson(f, "3e-haze.lesson");
    rv_driver_click(rv_driver_find(f->window, "reveal"));
    RV_WAIT_UNTIL(rv_canvas_get_arrangement(f->canvas)->count == 2);
    rv_driver_click(rv_driver_find(f->window, "leave_lesson"));
    RV_WAIT_UNTIL(rv_canvas_get_arrangement(f->canvas)->count == 1);
    rv_driver_press(f, "ctrl+k");
    RV_WAIT_UNTIL(rv_driver_find_dialog(f->window));
    rv_driver_click_label(rv_driver_find_dialog(f->window), "Choose a Lesson…");
    g_autofree char *path = rv_test_path("hills.lesson");
    save_as(f, path);
    g_free(rv_test_command("grep -x 'scene=hills 1' '%s'", path));
}

static void test_a_plain_view_stays_plain(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_cup(f);
    rv_driver_press(f, "ctrl+k");
    type_words(f, "step-text", "A cup.");
    rv_driver_click_label(rv_driver_find_dialog(f->window), "Choose a Lesson…");
    g_autofree char *path = rv_test_path("plain.lesson");
    save_as(f, path);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    rv_window_open(f->window, file);
    rv_driver_wait_for_scene(f);
    g_assert_cmpstr(words_of(f, "text"), ==, "A cup.");
    g_assert_null(rv_driver_find(f->window, "inspector"));
}

static void wait_for_words(const RvFixture *f, const char *name, const char *words)
{
    RV_WAIT_UNTIL(g_strcmp0(words_of(f, name), words) == 0);
    rv_driver_wait_for_scene(f);
}

static void test_steps_are_edited(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *path = rv_test_path("mine.lesson");
    rv_driver_open_lesson(f, "3d-texture.lesson");
    g_assert_false(g_action_group_get_action_enabled(G_ACTION_GROUP(f->window), "reword-step"));
    rv_driver_act(f->window, "win.copy-lesson", NULL);
    save_as(f, path);
    RV_WAIT_UNTIL(g_action_group_get_action_enabled(G_ACTION_GROUP(f->window), "reword-step"));

    rv_driver_act(f->window, "win.reword-step", NULL);
    type_words(f, "step-title", "<b>Mine");
    rv_driver_click_label(rv_driver_find_dialog(f->window), "Save");
    wait_for_words(f, "step_title", "<b>Mine");
    rv_driver_act(f->window, "win.step-later", NULL);
    wait_for_words(f, "place", "2 of 3");

    rv_driver_reveal(f, 1);
    rv_driver_press(f, "r");
    rv_driver_drag(f->canvas, 0.5, 0.5, 0.3, 0.5);
    const float yaw = rv_canvas_get_pose(f->canvas).yaw;
    rv_driver_act(f->window, "win.replace-step", NULL);
    wait_for_words(f, "text", NULL);
    rv_driver_reveal(f, 1);
    g_assert_cmpfloat(rv_canvas_get_arrangement(f->canvas)->relief, >, 0);
    g_assert_cmpfloat_with_epsilon(rv_canvas_get_pose(f->canvas).yaw, yaw, 1e-3);
    g_autofree char *answers = print_handout(f, TRUE);
    g_assert_nonnull(strstr(answers, "<b>Mine"));

    rv_driver_act(f->window, "win.delete-step", NULL);
    rv_driver_answer(f->window, "Delete This Step?", "Delete");
    wait_for_words(f, "place", "2 of 2");
    g_autofree char *titles = rv_test_command("sed -n 's/^title=//p' '%s'", path);
    g_assert_cmpstr(titles, ==, "Texture Gradient\nAnother ground\nA real photo\n");
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    rv_driver_add_test("/teaching/a-slider-changes-the-scene", NULL, test_a_slider_changes_the_scene);
    rv_driver_add_test("/teaching/figures-and-numbers", NULL, test_figures_and_numbers);
    rv_driver_add_test("/teaching/a-view-becomes-a-step", "haze", test_a_view_becomes_a_step);
    rv_driver_add_test("/teaching/a-scene-outlasts-its-lesson", NULL, test_a_scene_outlasts_its_lesson);
    rv_driver_add_test("/teaching/a-plain-view-stays-plain", NULL, test_a_plain_view_stays_plain);
    rv_driver_add_test("/teaching/handouts", NULL, test_handouts);
    rv_driver_add_test("/teaching/the-eyes-follow-the-pointer", NULL, test_the_eyes_follow_the_pointer);
    rv_driver_add_test("/teaching/steps-are-edited", NULL, test_steps_are_edited);
    return g_test_run();
}
