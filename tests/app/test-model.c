/* The document, the view state and the player. This program has no GTK in it, and needs no display. */
#include "rv-course.h"
#include "rv-player.h"
#include "rv-test.h"
#include "rv-view-state.h"

typedef struct {
    RvDocument *document;
    RvPreview *preview;
    RvViewState *view;
} Model;

static void set_up(Model *model, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *path = rv_test_path("clip.mkv");
    g_free(rv_test_command("ffmpeg -v error -y -f lavfi -i testsrc2=s=64x48:r=100 -frames:v 12 '%s'", path));
    g_autoptr(RvWork) work = rv_work_read(path, NULL, (RvSourceOptions){0}, NULL);
    model->document = rv_document_new();
    model->preview = rv_preview_new(model->document);
    model->view = rv_view_state_new(model->preview);
    rv_document_set_method(model->document, rv_method_find("ramp", NULL));
    rv_document_take_work(model->document, work);
}

static void tear_down(Model *model, gconstpointer unused G_GNUC_UNUSED)
{
    g_object_unref(model->view);
    g_object_unref(model->preview);
    g_object_unref(model->document);
}

static gboolean flag(gpointer object, const char *name)
{
    gboolean value;
    g_object_get(object, name, &value, NULL);
    return value;
}

static void note_name(GString *names, const GParamSpec *spec)
{
    g_string_append_printf(names, "%s ", spec->name);
}

static void test_only_changes_are_announced(Model *model, gconstpointer unused G_GNUC_UNUSED)
{
    g_autoptr(GString) names = g_string_new(NULL);
    g_signal_connect_swapped(model->document, "notify", G_CALLBACK(note_name), names);
    rv_document_set_text(model->document, rv_parameters()->depth.curve, "0,0 1,0.5");
    g_assert_cmpstr(names->str, ==, "modified can-undo ");
    g_string_truncate(names, 0);
    rv_document_set_text(model->document, rv_parameters()->depth.curve, "0,0 1,0.6");
    rv_document_set_frame(model->document, 3);
    rv_document_set_method(model->document, &rv_methods[0]);
    rv_document_undo(model->document);
    g_assert_cmpstr(names->str, ==, "frame can-redo ");
    g_signal_handlers_disconnect_by_data(model->document, names);
}

/* Against a plain list of the in points that have been set. */
static void test_undo_and_redo(Model *model, gconstpointer unused G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    int expected[300] = {0}, present = 0, count = 1;
    for (int i = 1; i < (int)G_N_ELEMENTS(expected); i++) {
        const int choice = g_rand_int_range(random, -8, 8);
        if (choice < -4) {
            rv_document_undo(model->document);
            present = MAX(present - 1, 0);
        } else if (choice < 0) {
            rv_document_redo(model->document);
            present = MIN(present + 1, count - 1);
        } else if (choice != expected[present]) {
            rv_document_set_range(model->document, choice, G_MAXINT);
            expected[++present] = choice;
            count = present + 1;
        }
        int first, last;
        rv_document_get_range(model->document, &first, &last);
        g_assert_cmpint(first, ==, expected[present]);
        g_assert_cmpint(flag(model->document, "can-undo"), ==, present > 0);
        g_assert_cmpint(flag(model->document, "can-redo"), ==, present + 1 < count);
        g_assert_cmpint(flag(model->document, "modified"), ==, first != 0);
    }
}

static const char *shown(const Model *model)
{
    return rv_preview_get_layer(model->preview).stage->id;
}

static void test_tools_and_views(Model *model, gconstpointer unused G_GNUC_UNUSED)
{
    rv_view_state_choose_result(model->view, rv_layers()->stereo);
    rv_view_state_set_tool(model->view, RV_CANVAS_SCREEN);
    g_assert_cmpstr(shown(model), ==, "stereo");
    rv_document_set_text(model->document, rv_parameters()->stereo.format, "sbs");
    rv_view_state_set_tool(model->view, RV_CANVAS_SCREEN);
    g_assert_cmpstr(shown(model), ==, "depth");

    g_object_set(model->view, "inspecting", TRUE, "presenting", TRUE, NULL);
    g_assert_false(flag(model->view, "shows-stages"));
    rv_view_state_escape(model->view);
    g_assert_true(flag(model->view, "presenting"));
    rv_view_state_escape(model->view);
    g_assert_true(flag(model->view, "shows-stages"));

    rv_view_state_set_view(model->view, RV_VIEW_WIPE);
    g_assert_cmpint(rv_view_state_get_tool(model->view), ==, RV_CANVAS_WIPE);
    rv_view_state_set_view(model->view, RV_VIEW_RELIEF);
    g_assert_cmpint(rv_view_state_get_tool(model->view), ==, RV_CANVAS_PAN);
    rv_view_state_show(model->view, rv_layers()->fusion);
    g_assert_cmpint(rv_view_state_get_view(model->view), ==, RV_VIEW_SINGLE);
    g_object_set(model->view, "inspecting", FALSE, NULL);
    g_assert_cmpstr(shown(model), ==, "stereo");
}

static void note_live(GString *frames, const RvLiveFrame *live)
{
    g_string_append_printf(frames, "%d ", live->frame);
}

static int speed_of(RvPlayer *player)
{
    int speed;
    g_object_get(player, "speed", &speed, NULL);
    return speed;
}

static void test_player(Model *model, gconstpointer unused G_GNUC_UNUSED)
{
    g_autoptr(RvPlayer) player = rv_player_new(model->preview);
    g_autoptr(GString) frames = g_string_new(NULL);
    rv_document_set_range(model->document, 4, 8);
    g_signal_connect_swapped(model->preview, "live", G_CALLBACK(note_live), frames);
    for (int direction = 1; direction >= -1; direction -= 2) {
        g_string_truncate(frames, 0);
        rv_player_shuttle(player, direction);
        while (flag(player, "playing"))
            g_main_context_iteration(NULL, TRUE);
        g_assert_true(g_str_has_prefix(frames->str, direction > 0 ? "4 " : "8 "));
        g_assert_cmpint(rv_document_get_frame(model->document), ==, direction > 0 ? 8 : 4);
    }
    g_signal_handlers_disconnect_by_data(model->preview, frames);
    static const int presses[][2] = {{1, 1}, {1, 2}, {1, 4}, {1, 8}, {1, 8}, {-1, -1}, {-1, -2}};
    for (gsize i = 0; i < G_N_ELEMENTS(presses); i++) {
        rv_player_shuttle(player, presses[i][0]);
        g_assert_cmpint(speed_of(player), ==, presses[i][1]);
    }
}

/* Against a plain walk from frame to frame. The clip has 100 a second. */
static void test_courses(Model *model, gconstpointer unused G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 200; round++) {
        RvCourse course = {.source = rv_document_get_source(model->document),
                           .first = g_rand_int_range(random, 0, 12),
                           .speed = g_rand_int_range(random, 1, 5) * (round % 2 ? 1 : -1),
                           .loops = round % 4 < 2};
        course.last = g_rand_int_range(random, course.first, 12);
        int frame = course.start = g_rand_int_range(random, course.first, course.last + 1);
        for (int step = 0; step < 40 && frame >= 0; step++) {
            g_assert_cmpint(rv_course_frame(&course, step), ==, frame);
            g_assert_cmpfloat_with_epsilon(rv_course_position(&course, step), 0.01 * step / ABS(course.speed),
                                           1e-6);
            g_assert_cmpint(rv_course_step(&course, (0.01 * step + 0.005) / ABS(course.speed)), ==, step);
            frame += course.speed > 0 ? 1 : -1;
            if (frame < course.first || frame > course.last)
                frame = !course.loops ? -1 : course.speed > 0 ? course.first : course.last;
        }
    }
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add("/model/only-changes-are-announced", Model, NULL, set_up, test_only_changes_are_announced,
               tear_down);
    g_test_add("/model/undo-and-redo", Model, NULL, set_up, test_undo_and_redo, tear_down);
    g_test_add("/model/tools-and-views", Model, NULL, set_up, test_tools_and_views, tear_down);
    g_test_add("/model/player", Model, NULL, set_up, test_player, tear_down);
    g_test_add("/model/courses", Model, NULL, set_up, test_courses, tear_down);
    return g_test_run();
}
