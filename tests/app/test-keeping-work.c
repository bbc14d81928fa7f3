/* No sequence of actions in the real window loses an edit unasked. */
#include "rv-driver.h"
#include "rv-lesson-bar.h"
#include "rv-recovery-offer.h"
#include "rv-recovery.h"
#include "rv-strokes.h"

#include <glib/gstdio.h>
#include <signal.h>

#define STROKE "set 0.9 5 0 0.5,0.5"
#define LESSON "resource:///org/relievo/Relievo/lessons/3-height.lesson"

static char *make_photo(const char *name, const char *pattern)
{
    char *path = rv_test_path(name);
    g_free(rv_test_command("convert %s -resize '150x100!' '%s'", pattern, path));
    return path;
}

static char *make_project(const char *name, const char *source)
{
    char *path = rv_test_path(name);
    g_free(rv_test_command("'%s' project '%s' -o '%s' --overwrite --method ramp --set 'brush.strokes=" STROKE
                           "'",
                           g_getenv("RELIEVO_CLI"), source, path));
    return path;
}

static gboolean file_has(const char *path, const char *text)
{
    g_autofree char *contents = NULL;
    return g_file_get_contents(path, &contents, NULL, NULL) && strstr(contents, text);
}

static gboolean a_copy_has(const char *text)
{
    g_autofree char *folder = rv_test_path("relievo/unsaved");
    g_autofree char *all = rv_test_command("sh -c 'cat %s/*.relievo 2>/dev/null; true'", folder);
    return strstr(all, text) != NULL;
}

static void save_as(const RvFixture *f, const char *path)
{
    rv_driver_act(f->window, "win.save-as", NULL);
    rv_driver_answer_file_dialog(f->window, path);
    RV_WAIT_UNTIL(g_strcmp0(rv_document_get_project_path(f->document), path) == 0);
}

static void wait_for_scene(const RvFixture *f)
{
    RV_WAIT_UNTIL(!rv_lesson_bar_is_busy(rv_driver_lesson_bar(f)));
}

static void test_lesson(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_sample(f);
    rv_driver_act(f->window, "win.open-address", LESSON);
    rv_document_set_text(f->document, rv_setting_named("brush.strokes"), STROKE);
    rv_driver_answer(f->window, "Save Your Work?", "Cancel");
    wait_for_scene(f);
    g_assert_cmpstr(rv_driver_text(f, "brush.strokes"), ==, STROKE);

    rv_driver_act(f->window, "win.open-address", LESSON);
    rv_driver_answer(f->window, "Save Your Work?", "Discard");
    wait_for_scene(f);
    rv_document_set_text(f->document, rv_setting_named("height.sigma"), "3");
    g_assert_false(rv_document_is_modified(f->document));
    rv_document_set_text(f->document, rv_setting_named("brush.strokes"), STROKE);
    g_assert_true(rv_document_is_modified(f->document));

    g_autofree char *path = rv_test_path("from a lesson.relievo");
    save_as(f, path);
    g_assert_true(g_str_has_prefix(rv_document_get_source(f->document)->path, g_get_user_data_dir()));
    rv_document_set_text(f->document, rv_setting_named("height.sigma"), "4");
    g_assert_true(rv_document_is_modified(f->document));
}

static void test_typed_number_and_range(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *clip = rv_driver_make_clip("range.mkv", 30);
    g_autofree char *path = rv_test_path("range.relievo");
    rv_driver_open(f->window, clip);
    save_as(f, path);
    rv_document_set_range(f->document, 4, 17);
    g_assert_true(rv_document_is_modified(f->document));
    rv_driver_click(rv_driver_control(f, "parallax", GTK_TYPE_TEXT));
    rv_driver_send("key ctrl+a 1 period 7 5");
    rv_document_set_frame(f->document, 9);
    rv_driver_settle(f->window);
    rv_driver_send("key ctrl+s");
    RV_WAIT_UNTIL(file_has(path, "in=4"));
    g_assert_true(file_has(path, "parallax=1.75"));
    rv_driver_open(f->window, clip);
    rv_driver_open(f->window, path);
    int first, last;
    rv_document_get_range(f->document, &first, &last);
    g_assert_true(first == 4 && last == 17);
}

static void test_quick_stroke(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_sample(f);
    rv_driver_press(f, "b");
    rv_driver_point(f->canvas, 0.3, 0.5);
    /* The window gets no turn until all of it has arrived. */
    g_autoptr(GString) moves = g_string_new("mousedown 1");
    for (int i = 0; i < 60; i++)
        g_string_append_printf(moves, " mousemove_relative -- 2 %d", i % 2 ? 9 : -9);
    rv_driver_send("%s mouseup 1", moves->str);
    RV_WAIT_UNTIL(*rv_driver_text(f, "brush.strokes"));
    g_autoptr(GArray) strokes = rv_strokes_parse(rv_driver_text(f, "brush.strokes"), NULL);
    const GArray *points = g_array_index(strokes, RvStroke, 0).points;
    g_assert_cmpuint(points->len, ==, 61);
    const float step = 2 / rv_canvas_get_picture_bounds(f->canvas).size.width;
    for (guint i = 1; i < points->len; i++)
        g_assert_cmpfloat_with_epsilon(
            g_array_index(points, RvPoint, i).x - g_array_index(points, RvPoint, i - 1).x, step, 2e-4);
}

static void test_saving_replaces_nothing_unasked(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *photo = make_photo("shared.png", "rose:");
    g_autofree char *path = make_project("shared.relievo", photo);
    rv_driver_open(f->window, path);
    g_free(rv_test_command("'%s' project '%s' -o '%s' --overwrite --set stereo.parallax=1.25",
                           g_getenv("RELIEVO_CLI"), path, path));
    rv_document_set_text(f->document, rv_setting_named("stereo.parallax"), "1.5");
    rv_driver_act(f->window, "win.save", NULL);
    rv_driver_answer(f->window, "The Project Has Changed on Disk", "Cancel");
    g_assert_true(file_has(path, "parallax=1.25"));
    rv_driver_act(f->window, "win.save", NULL);
    rv_driver_answer(f->window, "The Project Has Changed on Disk", "Replace");
    g_assert_true(file_has(path, "parallax=1.5"));

    rv_driver_act(f->window, "win.save-preset", NULL);
    rv_driver_type_file_name(f->window, path);
    rv_driver_confirm_replacing(f->window);
    rv_driver_answer(f->window, "That Did Not Work", "Close");
    g_assert_true(file_has(path, STROKE));
}

/* A sandbox grants the name that the dialog returns, and no other. */
static void test_ending_is_confirmed(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *typed = rv_test_path("bare");
    g_autofree char *proposed = rv_test_path("bare.relievo");
    rv_driver_open_sample(f);
    rv_driver_act(f->window, "win.save", NULL);
    rv_driver_answer_file_dialog(f->window, typed);
    RV_WAIT_UNTIL(rv_driver_find_dialog(f->window));
    g_assert_false(g_file_test(typed, G_FILE_TEST_EXISTS) || g_file_test(proposed, G_FILE_TEST_EXISTS));
    g_autofree char *name =
        gtk_file_chooser_get_current_name(GTK_FILE_CHOOSER(rv_driver_find_dialog(f->window)));
    g_assert_cmpstr(name, ==, "bare.relievo");
    rv_driver_answer_file_dialog(f->window, proposed);
    RV_WAIT_UNTIL(file_has(proposed, "[project]"));
}

static void test_moved_and_replaced_source(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *photo = make_photo("before.png", "rose:");
    g_autofree char *path = make_project("moved.relievo", photo);
    g_autofree char *moved = rv_test_path("after.png");
    g_rename(photo, moved);
    rv_driver_open(f->window, path);
    rv_driver_answer(f->window, "Where Is the Source?", "Locate…");
    rv_driver_answer_file_dialog(f->window, moved);
    RV_WAIT_UNTIL(rv_document_is_modified(f->document));
    g_assert_cmpstr(rv_driver_text(f, "brush.strokes"), ==, STROKE);
    rv_driver_act(f->window, "win.save", NULL);
    g_assert_true(file_has(path, "source=after.png"));

    g_free(make_photo("after.png", "logo:"));
    rv_driver_open(f->window, path);
    rv_driver_answer(f->window, "The Source Has Changed", "Leave Them Out");
    g_assert_cmpstr(rv_driver_text(f, "brush.strokes"), ==, "");
    g_assert_true(file_has(path, STROKE) && rv_document_is_modified(f->document));
}

static void test_reopening_what_is_then_saved(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *photo = make_photo("again.png", "rose:");
    g_autofree char *path = make_project("again.relievo", photo);
    rv_driver_open(f->window, path);
    rv_document_set_text(f->document, rv_setting_named("stereo.parallax"), "1.5");
    rv_driver_open(f->window, path);
    rv_driver_answer(f->window, "Save Your Work?", "Save");
    RV_WAIT_UNTIL(!rv_document_can_undo(f->document));
    g_assert_cmpfloat(rv_driver_number(f, "stereo.parallax"), ==, 1.5);
}

static void test_copy_during_playback(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *clip = rv_driver_make_clip("playing.mkv", 50);
    rv_driver_open(f->window, clip);
    rv_driver_act(f->window, "timeline.loop", NULL);
    rv_driver_act(f->window, "timeline.play", NULL);
    rv_document_set_text(f->document, rv_setting_named("stereo.parallax"), "1.375");
    RV_WAIT_UNTIL(a_copy_has("parallax=1.375"));
    rv_document_undo(f->document);
    g_assert_false(a_copy_has("parallax=1.375"));
}

/* The real program is ended while it has unsaved work. */
static void test_signal(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *clip = rv_driver_make_clip("ended.mkv", 50);
    g_autofree char *project = rv_test_path("ended.mkv.relievo");
    g_free(
        rv_test_command("'%s' project '%s' -o '%s' --method ramp", g_getenv("RELIEVO_CLI"), clip, project));
    g_autoptr(GSubprocess) program =
        g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, NULL, g_getenv("RELIEVO_APP"), project, NULL);
    g_free(rv_test_command("xdotool search --sync --onlyvisible --name ended.mkv mousemove 640 300 key b"));
    for (gboolean is_painted = FALSE; !is_painted;) {
        rv_driver_send("click 1 sleep 0.1");
        g_autofree char *found = rv_test_command("sh -c 'xdotool search --name \"• ended.mkv\"; true'");
        is_painted = *found != '\0';
    }
    g_subprocess_send_signal(program, SIGTERM);
    g_subprocess_wait(program, NULL, NULL);
    g_assert_cmpint(g_subprocess_get_term_sig(program), ==, SIGTERM);
    rv_offer_recovery(f->window);
    rv_driver_answer(f->window, "Recover Unsaved Work?", "Recover");
    while (!*rv_driver_text(f, "brush.strokes")) {
        g_assert_true(a_copy_has("strokes.1"));
        g_main_context_iteration(NULL, TRUE);
    }
    g_assert_true(a_copy_has("strokes.1"));
    g_assert_cmpstr(rv_document_get_project_path(f->document), ==, project);
    gtk_window_close(GTK_WINDOW(f->window));
    rv_driver_answer(f->window, "Save Your Work?", "Cancel");
}

static void test_several_copies(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    static const char *const names[] = {"gone.png", "unwanted.png", "wanted.png"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *photo = make_photo(names[i], "rose:");
        g_autofree char *copy = g_strconcat("relievo/unsaved/", names[i], ".relievo", NULL);
        g_free(make_project(copy, photo));
        if (i == 0)
            g_unlink(photo);
    }
    rv_offer_recovery(f->window);
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        RV_WAIT_UNTIL(rv_driver_find_dialog(f->window));
        /* What one program is asking about, another must not find. */
        g_autoptr(GPtrArray) others = i == 0 ? rv_orphans_find() : g_ptr_array_new();
        g_assert_cmpuint(others->len, ==, 0);
        const char *body = adw_message_dialog_get_body(ADW_MESSAGE_DIALOG(rv_driver_find_dialog(f->window)));
        rv_driver_answer(f->window, "Recover Unsaved Work?",
                         strstr(body, "gone")       ? "Cancel"
                         : strstr(body, "unwanted") ? "Discard"
                                                    : "Recover");
    }
    RV_WAIT_UNTIL(rv_document_get_source(f->document));
    g_assert_true(g_str_has_suffix(rv_document_get_source(f->document)->path, "/wanted.png"));
    g_assert_true(a_copy_has("gone.png") && a_copy_has("/wanted.png") && !a_copy_has("unwanted.png"));
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    rv_driver_add_test("/keeping-work/lesson", "ramp", test_lesson);
    rv_driver_add_test("/keeping-work/typed-number-and-range", "ramp", test_typed_number_and_range);
    rv_driver_add_test("/keeping-work/quick-stroke", "ramp", test_quick_stroke);
    rv_driver_add_test("/keeping-work/saving-replaces-nothing-unasked", "ramp",
                       test_saving_replaces_nothing_unasked);
    rv_driver_add_test("/keeping-work/ending-is-confirmed", "ramp", test_ending_is_confirmed);
    rv_driver_add_test("/keeping-work/moved-and-replaced-source", "ramp", test_moved_and_replaced_source);
    rv_driver_add_test("/keeping-work/reopening-what-is-then-saved", "ramp",
                       test_reopening_what_is_then_saved);
    rv_driver_add_test("/keeping-work/copy-during-playback", "ramp", test_copy_during_playback);
    rv_driver_add_test("/keeping-work/signal", "ramp", test_signal);
    rv_driver_add_test("/keeping-work/several-copies", "ramp", test_several_copies);
    return g_test_run();
}
