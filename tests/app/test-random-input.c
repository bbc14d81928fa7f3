/* Seeded keys and clicks on the real window. A crash, a warning or a sanitizer's report fails it. */
#include "rv-driver.h"

enum { STEPS = 120 };

/* A dialog would take all further input, and a file dialog could write a file. */
static void close_dialogs(const RvFixture *f)
{
    for (GtkWindow *dialog; (dialog = rv_driver_find_dialog(f->window)); rv_driver_pump())
        gtk_window_destroy(dialog);
}

static void take_step(const RvFixture *f, GRand *random)
{
    static const char *const keys[] = {
        "a",    "b",      "c",      "d",     "e",      "f",      "g",
        "i",    "k",      "l",      "o",     "q",      "s",      "w",
        "y",    "z",      "1",      "2",     "3",      "4",      "5",
        "plus", "minus",  "Left",   "Right", "Up",     "Down",   "Home",
        "End",  "Escape", "Escape", "Tab",   "Delete", "ctrl+z", "ctrl+shift+z",
        "F9"};
    const double x = g_rand_double_range(random, 0.02, 0.98), y = g_rand_double_range(random, 0.1, 0.98);
    const int kind = g_rand_int_range(random, 0, 8);
    rv_driver_point(f->window, x, y);
    if (kind < 5)
        rv_driver_send("key %s", keys[g_rand_int_range(random, 0, G_N_ELEMENTS(keys))]);
    else if (kind < 7)
        rv_driver_send("click 1");
    else
        rv_driver_drag(f->window, x, y, 0.5, 0.5);
    rv_driver_pump();
    close_dialogs(f);
}

static void run_steps(const RvFixture *f, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (int step = 0; step < STEPS; step++)
        take_step(f, random);
    rv_driver_send("key Escape Escape");
    rv_driver_act(f->window, "win.toast", "Still here");
    g_assert_true(gtk_widget_get_mapped(GTK_WIDGET(f->window)));
    g_assert_nonnull(rv_document_get_source(f->document));
}

static void test_photo(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_cup(f);
    run_steps(f, 1);
}

static void test_video(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *clip = rv_driver_make_clip("greys.mkv", 30);
    rv_driver_open(f->window, clip);
    run_steps(f, 2);
}

static void test_next_file_starts_afresh(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    const double usual = rv_driver_number(f, "stereo.parallax");
    g_autofree char *clip = rv_driver_make_clip("next.mkv", 2);
    rv_driver_open_cup(f);
    rv_document_set_text(f->document, rv_setting_named("stereo.parallax"), "7");
    g_autoptr(RvWork) work = rv_work_read(clip, NULL, (RvSourceOptions){0}, NULL);
    rv_document_take_work(f->document, work);
    g_assert_cmpfloat(rv_driver_number(f, "stereo.parallax"), ==, usual);

    g_autoptr(RvSettings) settings = rv_test_settings("ramp", "stereo.parallax=5", NULL);
    rv_document_take_preset(f->document,
                            &(RvProject){.method = rv_method_find("ramp", NULL), .settings = settings});
    rv_document_set_text(f->document, rv_setting_named("stereo.parallax"), "7");
    rv_document_take_work(f->document, work);
    g_assert_cmpfloat(rv_driver_number(f, "stereo.parallax"), ==, 5);
}

static int count_widgets(GtkWidget *widget, gboolean (*matches)(GtkWidget *widget))
{
    int count = matches(widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        count += count_widgets(child, matches);
    return count;
}

static gboolean is_toast(GtkWidget *widget)
{
    return g_str_equal(gtk_widget_get_css_name(widget), "toast");
}

static gboolean is_last_toast(GtkWidget *widget)
{
    return GTK_IS_LABEL(widget) && g_str_equal(gtk_label_get_text(GTK_LABEL(widget)), "<Last>");
}

static void test_toasts_come_one_at_a_time(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    rv_driver_open_cup(f);
    rv_driver_act(f->window, "win.toast", "First");
    rv_driver_act(f->window, "win.toast", "Second");
    rv_driver_act(f->window, "win.toast", "<Last>");
    while (count_widgets(GTK_WIDGET(f->window), is_last_toast) == 0) {
        rv_driver_send("key Escape");
        rv_driver_pump();
    }
    RV_WAIT_UNTIL(count_widgets(GTK_WIDGET(f->window), is_toast) == 1);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    rv_driver_add_test("/random-input/next-file-starts-afresh", "ramp", test_next_file_starts_afresh);
    rv_driver_add_test("/random-input/toasts-come-one-at-a-time", "ramp", test_toasts_come_one_at_a_time);
    rv_driver_add_test("/random-input/photo", "cues", test_photo);
    rv_driver_add_test("/random-input/video", "ramp", test_video);
    return g_test_run();
}
