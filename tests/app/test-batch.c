/* A folder of photos and videos, through the real window. */
#include "rv-batch-window.h"
#include "rv-driver.h"
#include "rv-preferences.h"
#include "rv-still.h"

/* There is no session manager here, so the linker puts these in its place. */
static int inhibitions;

guint __wrap_gtk_application_inhibit(GtkApplication *application, GtkWindow *window,
                                     GtkApplicationInhibitFlags flags, const char *reason);
void __wrap_gtk_application_uninhibit(GtkApplication *application, guint cookie);

guint __wrap_gtk_application_inhibit(GtkApplication *application G_GNUC_UNUSED,
                                     GtkWindow *window G_GNUC_UNUSED, GtkApplicationInhibitFlags flags,
                                     const char *reason G_GNUC_UNUSED)
{
    g_assert_true(flags & GTK_APPLICATION_INHIBIT_SUSPEND);
    return ++inhibitions;
}

void __wrap_gtk_application_uninhibit(GtkApplication *application G_GNUC_UNUSED, guint cookie G_GNUC_UNUSED)
{
    inhibitions--;
}

static GtkApplication *application(void)
{
    return GTK_APPLICATION(g_application_get_default());
}

static GtkWindow *find_batch(void)
{
    for (const GList *window = gtk_application_get_windows(application()); window; window = window->next)
        if (RV_IS_BATCH_WINDOW(window->data))
            return window->data;
    return NULL;
}

static gboolean says(GtkWindow *batch, const char *start)
{
    GtkWidget *outcome = rv_driver_find(batch, "outcome");
    return outcome && g_str_has_prefix(gtk_label_get_text(GTK_LABEL(outcome)), start);
}

static GtkWindow *wait_for_listing(const char *counts)
{
    RV_WAIT_UNTIL(find_batch() && says(find_batch(), "Photos"));
    g_assert_cmpstr(gtk_label_get_text(GTK_LABEL(rv_driver_find(find_batch(), "outcome"))), ==, counts);
    return find_batch();
}

static void convert(GtkWindow *batch, const char *outcome)
{
    rv_driver_click(rv_driver_find(batch, "go"));
    RV_WAIT_UNTIL(says(batch, "Converted") && inhibitions == 0);
    g_assert_cmpstr(gtk_label_get_text(GTK_LABEL(rv_driver_find(batch, "outcome"))), ==, outcome);
}

static char *make_folder(const char *name, const char *commands)
{
    char *folder = rv_test_path(name);
    g_free(rv_test_command("sh -ec 'mkdir -p %s; cd %s; %s'", folder, folder, commands));
    return folder;
}

static char *list_results(const char *folder)
{
    return rv_test_command("sh -c 'cd %s && find . -type f | sort'", folder);
}

static void test_a_mixed_folder(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *folder = make_folder(
        "Holiday",
        "mkdir beach; convert rose: IMG_0001.jpg; convert logo: IMG_0002.jpg; convert wizard: beach/a.png; "
        "echo a >IMG_0001.xmp; echo a >notes.txt; echo a >bad.jpg; ffmpeg -v error -f lavfi -i "
        "testsrc2=s=96x64 -frames:v 3 beach/b.mp4");
    rv_driver_click(rv_driver_find(f->window, "batch_button"));
    rv_driver_answer_file_dialog(f->window, folder);
    GtkWindow *batch = wait_for_listing("Photos: 4. Videos: 1. Skipped: 1.");
    g_assert_false(gtk_widget_get_sensitive(rv_driver_find(batch, "go")));
    rv_driver_choose(batch, "purpose", "headset");
    convert(batch, "Converted: 4. Already there: 0. Failed: 1. Skipped: 1.");
    g_autofree char *destination = g_build_filename(folder, "3D", NULL);
    g_autofree char *names = list_results(destination);
    g_assert_cmpstr(names, ==,
                    "./IMG_0001_3D_LRF_Full_SBS.jpg\n./IMG_0002_3D_LRF_Full_SBS.jpg\n./beach/"
                    "a_3D_LRF_Full_SBS.jpg\n./beach/b_3D_LRF_Full_SBS.mp4\n");
    RV_WAIT_UNTIL(gtk_picture_get_paintable(GTK_PICTURE(rv_driver_find_type(batch, GTK_TYPE_PICTURE))));
    rv_driver_click_label(batch, "IMG_0002.jpg");
    RV_WAIT_UNTIL(rv_document_get_source(f->document));
    g_assert_true(g_str_has_suffix(rv_document_get_source(f->document)->path, "IMG_0002.jpg"));
    gtk_window_destroy(batch);
    rv_batch_windows_restore(application());
    g_assert_null(find_batch());
}

static void make_depth_maps(const RvFixture *f, const char *from, const char *to, const char *outcome)
{
    rv_driver_open(f->window, from);
    GtkWindow *batch = wait_for_listing("Photos: 1. Videos: 0. Skipped: 0.");
    rv_driver_click(rv_driver_find(batch, "choose_destination"));
    rv_driver_answer_file_dialog(batch, to);
    wait_for_listing("Photos: 1. Videos: 0. Skipped: 0.");
    rv_driver_choose(batch, "purpose", "depth");
    convert(batch, outcome);
    gtk_window_destroy(batch);
}

static void test_folders_with_one_name(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *first = make_folder("first", "convert rose: a.png");
    g_autofree char *second = make_folder("second", "convert rose: -flop a.png");
    g_autofree char *both = make_folder("both", "true");
    rv_document_set_text(f->document, rv_setting_named("depth.curve"), "0,0.2 1,0.2");
    make_depth_maps(f, first, both, "Converted: 1. Already there: 0. Failed: 0. Skipped: 0.");
    make_depth_maps(f, second, both, "Converted: 1. Already there: 0. Failed: 0. Skipped: 0.");
    make_depth_maps(f, second, both, "Converted: 0. Already there: 1. Failed: 0. Skipped: 0.");
    g_autofree char *path = g_build_filename(both, "a-2_depth.png", NULL);
    g_autoptr(RvPicture) map = rv_still_read(path, NULL);
    g_assert_cmpint(rv_picture_rgba8(map, 20)[80], ==, 51);
}

static void test_a_folder_of_frames_opens(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *folder =
        make_folder("frames", "ffmpeg -v error -f lavfi -i testsrc2=s=96x64 -frames:v 4 %03d.png");
    rv_driver_open(f->window, folder);
    RV_WAIT_UNTIL(rv_document_get_source(f->document));
    g_assert_cmpint(rv_document_get_source(f->document)->extent.frames, ==, 4);
    g_assert_null(find_batch());
}

static void drop(const RvFixture *f, GFile **files, gsize count)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(rv_driver_find(f->window, "toasts"));
    g_autoptr(GObject) target = g_list_model_get_item(controllers, 0);
    g_auto(GValue) value = G_VALUE_INIT;
    g_value_take_boxed(g_value_init(&value, GDK_TYPE_FILE_LIST), gdk_file_list_new_from_array(files, count));
    gboolean is_taken;
    g_signal_emit_by_name(target, "drop", &value, 0.0, 0.0, &is_taken);
    g_assert_true(is_taken);
}

static void test_dropping(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *path = make_folder("dropped", "for name in a b c; do convert rose: $name.png; done");
    g_autoptr(GFile) folder = g_file_new_for_path(path);
    g_autoptr(GFile) first = g_file_get_child(folder, "a.png");
    g_autoptr(GFile) second = g_file_get_child(folder, "b.png");
    drop(f, &folder, 1);
    gtk_window_destroy(wait_for_listing("Photos: 3. Videos: 0. Skipped: 0."));
    drop(f, (GFile *[]){first, second}, 2);
    gtk_window_destroy(wait_for_listing("Photos: 2. Videos: 0. Skipped: 0."));
    drop(f, &first, 1);
    RV_WAIT_UNTIL(rv_document_get_source(f->document));
    g_assert_null(find_batch());
}

static gboolean has_piece(const char *folder)
{
    g_autofree char *found =
        rv_test_command("sh -c 'find %s -name \"*-0-99.mkv\" 2>/dev/null; true'", folder);
    return *found != '\0';
}

static void test_pausing_and_a_restart(RvFixture *f, gconstpointer unused G_GNUC_UNUSED)
{
    g_autofree char *folder = make_folder("long", "convert rose: a.jpg; ffmpeg -v error -f lavfi -i "
                                                  "testsrc2=s=96x64 -frames:v 3000 -preset ultrafast b.mp4");
    rv_remember_audience("youtube", TRUE);
    rv_driver_open(f->window, folder);
    GtkWindow *batch = wait_for_listing("Photos: 1. Videos: 1. Skipped: 0.");
    GtkWidget *go = rv_driver_find(batch, "go");
    rv_driver_click(go);
    RV_WAIT_UNTIL(has_piece(folder));
    g_assert_cmpint(inhibitions, ==, 1);
    g_signal_emit_by_name(go, "clicked");
    RV_WAIT_UNTIL(says(batch, "Paused") && inhibitions == 0);

    rv_remember_audience("", FALSE);
    gpointer *living = (gpointer *)&batch;
    g_object_add_weak_pointer(G_OBJECT(batch), living);
    gtk_window_destroy(batch);
    RV_WAIT_UNTIL(!*living);
    rv_batch_windows_restore(application());
    batch = wait_for_listing("Photos: 1. Videos: 1. Skipped: 0. This batch is not finished yet.");
    g_assert_true(has_piece(folder));
    convert(batch, "Converted: 1. Already there: 1. Failed: 0. Skipped: 0.");
    g_autofree char *names = list_results(folder);
    g_assert_cmpstr(names, ==, "./3D/a_3D_RL_HSBS.jpg\n./3D/b_3D_RL_HSBS.mp4\n./a.jpg\n./b.mp4\n");
    gtk_window_destroy(batch);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    rv_driver_add_test("/batch/a-mixed-folder", "ramp", test_a_mixed_folder);
    rv_driver_add_test("/batch/folders-with-one-name", "ramp", test_folders_with_one_name);
    rv_driver_add_test("/batch/a-folder-of-frames-opens", "ramp", test_a_folder_of_frames_opens);
    rv_driver_add_test("/batch/dropping", "ramp", test_dropping);
    rv_driver_add_test("/batch/pausing-and-a-restart", "ramp", test_pausing_and_a_restart);
    return g_test_run();
}
