#include "rv-driver.h"

#include "rv-application.h"
#include "rv-choice-row.h"
#include "rv-preferences.h"
#include "rv-window.h"

void rv_driver_pump(void)
{
    for (int i = 0; i < 100 && g_main_context_iteration(NULL, FALSE); i++)
        continue;
    g_usleep(2000);
}

/* Waits until the X server has handed over all input so far, and the window has been laid out and drawn. */
static void catch_up(gpointer widget)
{
    GdkFrameClock *clock = gtk_widget_get_frame_clock(widget);
    gdk_display_sync(gdk_display_get_default());
    for (int frame = 0; frame < 2; frame++) {
        const gint64 before = gdk_frame_clock_get_frame_counter(clock);
        gtk_widget_queue_draw(widget);
        RV_WAIT_UNTIL(gdk_frame_clock_get_frame_counter(clock) > before);
    }
}

static gboolean has_message_dialog(void)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (const GList *window = windows; window; window = window->next)
        if (ADW_IS_MESSAGE_DIALOG(window->data))
            return TRUE;
    return FALSE;
}

/* GTK 4.24 warns of its own frame clock under X11, and 4.18 of how libadwaita 1.7 measures a message dialog's
 * heading. */
static gboolean is_toolkits_own(const char *warning)
{
    return g_str_has_prefix(warning, "gdk_frame_timings_submitted") ||
           (g_str_has_prefix(warning, "Trying to measure GtkLabel") && has_message_dialog());
}

static GLogWriterOutput write_log(GLogLevelFlags level, const GLogField *fields, gsize count, gpointer data)
{
    for (gsize i = 0; i < count; i++)
        if (g_str_equal(fields[i].key, "MESSAGE") && is_toolkits_own(fields[i].value))
            return G_LOG_WRITER_HANDLED;
    return g_log_writer_default(level, fields, count, data);
}

RvWindow *rv_driver_new_window(void)
{
    if (!g_application_get_default()) {
        g_log_set_writer_func(write_log, NULL, NULL);
        g_assert_true(g_application_register(G_APPLICATION(rv_application_new()), NULL, NULL));
        g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, "gtk-recent-files-enabled",
                     FALSE, NULL);
    }
    RvWindow *window = g_object_new(RV_TYPE_WINDOW, "application", g_application_get_default(), NULL);
    gtk_window_present(GTK_WINDOW(window));
    catch_up(window);
    return window;
}

static void set_up(RvFixture *f, gconstpointer method)
{
    rv_remember("watching", "stereo");
    rv_remember("stereo-format", "");
    f->window = rv_driver_new_window();
    rv_remember_audience("", FALSE);
    rv_remember("export-folder", "");
    f->document = rv_window_get_document(f->window);
    f->preview = rv_window_get_preview(f->window);
    f->canvas = rv_viewer_get_canvas(rv_window_get_viewer(f->window));
    g_object_set(rv_viewer_get_state(rv_window_get_viewer(f->window)), "inspecting", method != NULL, NULL);
    if (method)
        rv_document_set_method(f->document, rv_method_find(method, NULL));
}

static void tear_down(RvFixture *f, gconstpointer method G_GNUC_UNUSED)
{
    g_object_add_weak_pointer(G_OBJECT(f->preview), (gpointer *)&f->preview);
    gtk_window_destroy(GTK_WINDOW(f->window));
    RV_WAIT_UNTIL(!f->preview);
}

void rv_driver_add_test(const char *path, const char *method,
                        void (*test)(RvFixture *f, gconstpointer method))
{
    g_test_add(path, RvFixture, method, set_up, test, tear_down);
}

double rv_driver_number(const RvFixture *f, const char *name)
{
    return rv_document_get_number(f->document, rv_setting_named(name));
}

void rv_driver_open_sample(const RvFixture *f)
{
    rv_driver_click(rv_driver_find(f->window, "sample_button"));
    rv_driver_settle(f->window);
}

void rv_driver_open_cup(const RvFixture *f)
{
    rv_driver_open(f->window, RV_CUP);
}

static void scroll_to(GtkWidget *row)
{
    graphene_rect_t bounds;
    g_assert_true(gtk_widget_compute_bounds(row, gtk_widget_get_parent(row), &bounds));
    GtkWidget *scrolled = gtk_widget_get_ancestor(row, GTK_TYPE_SCROLLED_WINDOW);
    gtk_adjustment_clamp_page(gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scrolled)),
                              bounds.origin.y, bounds.origin.y + bounds.size.height);
}

void rv_driver_choose_stage(const RvFixture *f, const char *id)
{
    GtkWidget *row = rv_driver_find(rv_driver_find(f->window, "stages"), id);
    catch_up(row);
    scroll_to(row);
    rv_driver_click(row);
    RV_WAIT_UNTIL(g_str_equal(rv_preview_get_layer(f->preview).stage->id, id));
    rv_driver_settle(f->window);
}

GtkWidget *rv_driver_control(const RvFixture *f, const char *parameter, GType type)
{
    return rv_driver_find_type(rv_driver_find(rv_driver_find(f->window, "parameters"), parameter), type);
}

void rv_driver_press(const RvFixture *f, const char *keys)
{
    rv_driver_point(f->canvas, 0.5, 0.5);
    gtk_widget_grab_focus(GTK_WIDGET(f->canvas));
    rv_driver_send("key %s", keys);
    catch_up(f->window);
    rv_driver_settle(f->window);
}

void rv_driver_drag(gpointer widget, double from_x, double from_y, double to_x, double to_y)
{
    rv_driver_point(widget, from_x, from_y);
    rv_driver_send("mousedown 1");
    rv_driver_point(widget, (from_x + to_x) / 2, (from_y + to_y) / 2);
    rv_driver_point(widget, to_x, to_y);
    rv_driver_send("mouseup 1");
    catch_up(gtk_widget_get_native(widget));
}

static GtkWidget *find_label(GtkWidget *widget, const char *label)
{
    GtkWidget *found =
        GTK_IS_LABEL(widget) && g_str_equal(gtk_label_get_text(GTK_LABEL(widget)), label) ? widget : NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = gtk_widget_get_mapped(child) ? find_label(child, label) : NULL;
    return found;
}

void rv_driver_click_label(gpointer root, const char *label)
{
    rv_driver_click(find_label(root, label));
}

static void check_fits(const RvFixture *f, int width, int height)
{
    int least;
    gtk_widget_measure(GTK_WIDGET(f->window), GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
    g_assert_cmpint(least, <=, width);
    gtk_widget_measure(GTK_WIDGET(f->window), GTK_ORIENTATION_VERTICAL, width, &least, NULL, NULL, NULL);
    g_assert_cmpint(least, <=, height);
}

void rv_driver_check_fits_small_screen(const RvFixture *f)
{
    check_fits(f, 960, 600);
    check_fits(f, 683, 700);
}

static gboolean shows_words(GtkWidget *widget)
{
    if (GTK_IS_LABEL(widget))
        return *gtk_label_get_text(GTK_LABEL(widget)) != '\0';
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        if (shows_words(child))
            return TRUE;
    return FALSE;
}

static gboolean has_name(GtkWidget *widget)
{
    GtkAccessible *accessible = GTK_ACCESSIBLE(widget);
    const gboolean is_named_by_label = GTK_IS_BUTTON(widget) || GTK_IS_MENU_BUTTON(widget) ||
                                       GTK_IS_CHECK_BUTTON(widget) || ADW_IS_SPLIT_BUTTON(widget);
    return (is_named_by_label && shows_words(widget)) ||
           gtk_test_accessible_has_property(accessible, GTK_ACCESSIBLE_PROPERTY_LABEL) ||
           gtk_test_accessible_has_relation(accessible, GTK_ACCESSIBLE_RELATION_LABELLED_BY);
}

static gboolean is_control(GtkWidget *widget)
{
    return GTK_IS_BUTTON(widget) || GTK_IS_MENU_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) ||
           GTK_IS_SCALE(widget) || GTK_IS_SWITCH(widget) || GTK_IS_ENTRY(widget) ||
           GTK_IS_SPIN_BUTTON(widget) || GTK_IS_DROP_DOWN(widget) || GTK_IS_TEXT_VIEW(widget) ||
           GTK_IS_DRAWING_AREA(widget) || GTK_IS_GL_AREA(widget) || ADW_IS_SPLIT_BUTTON(widget);
}

static void check_names(GtkWidget *widget)
{
    if (!gtk_widget_get_visible(widget) || GTK_IS_WINDOW_CONTROLS(widget) || GTK_IS_POPOVER_MENU(widget))
        return;
    if (is_control(widget) && !has_name(widget)) {
        const char *id = gtk_buildable_get_buildable_id(GTK_BUILDABLE(widget));
        g_test_fail_printf("%s (%s) in a %s has no accessible name", gtk_widget_get_name(widget),
                           id ? id : "", G_OBJECT_TYPE_NAME(gtk_widget_get_parent(widget)));
    }
    /* A control's parts are GTK's own. */
    if (is_control(widget))
        return;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        check_names(child);
}

/* Of Relievo's own windows, wherever a test has got to. */
static void check_accessible_names(void)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (const GList *window = windows; window; window = window->next)
        if (g_str_has_prefix(G_OBJECT_TYPE_NAME(window->data), "Rv"))
            check_names(window->data);
}

void rv_driver_screenshot(const RvFixture *f, const char *name)
{
    rv_driver_settle(f->window);
    if (g_getenv("RELIEVO_SCREENSHOTS"))
        g_free(rv_test_command("import -silent -window root '%s/%s.png'", g_getenv("RELIEVO_SCREENSHOTS"),
                               name));
}

void rv_driver_settle(RvWindow *window)
{
    do {
        RV_WAIT_UNTIL(rv_preview_is_settled(rv_window_get_preview(window)));
        catch_up(window);
    } while (!rv_preview_is_settled(rv_window_get_preview(window)));
    check_accessible_names();
}

void rv_driver_open(RvWindow *window, const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    rv_window_open(window, file);
    RvDocument *document = rv_window_get_document(window);
    RV_WAIT_UNTIL(!rv_document_is_opening(document));
    if (rv_document_get_source(document))
        rv_driver_settle(window);
}

static GtkWidget *search(GtkWidget *widget, const char *name, GType type)
{
    if (!gtk_widget_get_mapped(widget))
        return NULL;
    if (name ? g_str_equal(gtk_widget_get_name(widget), name) ||
                   g_strcmp0(gtk_buildable_get_buildable_id(GTK_BUILDABLE(widget)), name) == 0
             : G_TYPE_CHECK_INSTANCE_TYPE(widget, type))
        return widget;
    GtkWidget *found = NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = search(child, name, type);
    return found;
}

GtkWidget *rv_driver_find(gpointer root, const char *name)
{
    return search(root, name, 0);
}

GtkWidget *rv_driver_find_type(gpointer root, GType type)
{
    return search(root, NULL, type);
}

GtkWindow *rv_driver_find_dialog(gpointer parent)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (const GList *window = windows; window; window = window->next)
        if (gtk_window_get_transient_for(window->data) == parent && gtk_widget_get_mapped(window->data))
            return window->data;
    return NULL;
}

void rv_driver_answer(gpointer parent, const char *heading, const char *label)
{
    RV_WAIT_UNTIL(ADW_IS_MESSAGE_DIALOG(rv_driver_find_dialog(parent)));
    g_autoptr(GtkWindow) dialog = g_object_ref(rv_driver_find_dialog(parent));
    g_assert_cmpstr(adw_message_dialog_get_heading(ADW_MESSAGE_DIALOG(dialog)), ==, heading);
    rv_driver_click_label(dialog, label);
    RV_WAIT_UNTIL(!gtk_widget_get_mapped(GTK_WIDGET(dialog)));
}

char *rv_driver_make_clip(const char *name, int frames)
{
    char *path = rv_test_path(name);
    g_free(rv_test_command("ffmpeg -v error -y -f lavfi -i 'color=s=96x64,format=gray,geq=mod(4*N\\,256)' "
                           "-frames:v %d -c:v ffv1 '%s'",
                           frames, path));
    return path;
}

const char *rv_driver_text(const RvFixture *f, const char *name)
{
    return rv_settings_text(rv_document_get_settings(f->document), rv_setting_named(name));
}

void rv_driver_act(gpointer widget, const char *action, const char *target)
{
    g_assert_true(
        gtk_widget_activate_action_variant(widget, action, target ? g_variant_new_string(target) : NULL));
}

void rv_driver_send(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(rv_test_command("xdotool %s", words));
    gdk_display_sync(gdk_display_get_default());
    rv_driver_pump();
}

/* With no window manager, every window lies at the screen's corner. */
static void locate(GtkWidget *widget, double x, double y, int *screen_x, int *screen_y)
{
    g_assert_nonnull(widget);
    GtkNative *native = gtk_widget_get_native(widget);
    double left, top;
    catch_up(native);
    gtk_native_get_surface_transform(native, &left, &top);
    gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), x * gtk_widget_get_width(widget),
                                     y * gtk_widget_get_height(widget), &x, &y);
    *screen_x = (int)(left + x);
    *screen_y = (int)(top + y);
}

void rv_driver_point(gpointer widget, double x, double y)
{
    int screen_x, screen_y;
    locate(widget, x, y, &screen_x, &screen_y);
    rv_driver_send("mousemove %d %d", screen_x, screen_y);
    catch_up(gtk_widget_get_native(widget));
}

void rv_driver_click(gpointer widget)
{
    rv_driver_point(widget, 0.5, 0.5);
    check_accessible_names();
    rv_driver_send("click 1");
}

void rv_driver_type_file_name(gpointer window, const char *path)
{
    RV_WAIT_UNTIL(rv_driver_find_dialog(window));
    GtkWindow *dialog = rv_driver_find_dialog(window);
    rv_driver_point(dialog, 0.5, 0.5);
    rv_driver_send("key ctrl+l ctrl+a");
    RV_WAIT_UNTIL(GTK_IS_EDITABLE(gtk_window_get_focus(dialog)));
    gtk_editable_set_text(GTK_EDITABLE(gtk_window_get_focus(dialog)), path);
}

/* The dialog ignores Return until it has looked at the folder. */
static void press_return(gpointer window, GtkWindow *dialog)
{
    for (int tick = 0; rv_driver_find_dialog(window) == dialog && !rv_driver_find_dialog(dialog); tick++) {
        g_assert_cmpint(tick, <, 60000);
        if (tick % 150 == 50)
            rv_driver_send("key Return");
        rv_driver_pump();
    }
}

void rv_driver_answer_file_dialog(gpointer window, const char *path)
{
    rv_driver_type_file_name(window, path);
    g_autoptr(GtkWindow) dialog = g_object_ref(rv_driver_find_dialog(window));
    press_return(window, dialog);
}

void rv_driver_confirm_replacing(gpointer window)
{
    GtkWindow *dialog = rv_driver_find_dialog(window);
    press_return(window, dialog);
    rv_driver_click_label(rv_driver_find_dialog(dialog), "Replace");
}

gboolean rv_driver_screen_shows(gpointer widget, double x, double y, const guint8 *rgb, int tolerance)
{
    int screen_x, screen_y;
    locate(widget, x, y, &screen_x, &screen_y);
    g_autofree char *text = rv_test_command(
        "import -silent -window root -crop 1x1+%d+%d -format '%%[fx:255*r] %%[fx:255*g] %%[fx:255*b]' info:",
        screen_x, screen_y);
    char *next = text;
    gboolean close = TRUE;
    for (int c = 0; c < 3; c++)
        close &= fabs(g_ascii_strtod(next, &next) - rgb[c]) <= tolerance;
    return close;
}

RvLessonBar *rv_driver_lesson_bar(const RvFixture *f)
{
    return RV_LESSON_BAR(gtk_widget_get_template_child(GTK_WIDGET(f->window), RV_TYPE_WINDOW, "lesson_bar"));
}

void rv_driver_wait_for_scene(const RvFixture *f)
{
    RV_WAIT_UNTIL(!rv_lesson_bar_is_busy(rv_driver_lesson_bar(f)));
    rv_driver_settle(f->window);
}

void rv_driver_open_lesson(const RvFixture *f, const char *name)
{
    g_autofree char *address = g_strconcat("resource:///org/relievo/Relievo/lessons/", name, NULL);
    gtk_widget_activate_action(GTK_WIDGET(f->window), "win.open-address", "s", address);
    rv_driver_wait_for_scene(f);
}

GtkWindow *rv_driver_export_dialog(gpointer window)
{
    RV_WAIT_UNTIL(rv_driver_find_dialog(window) && rv_driver_find(rv_driver_find_dialog(window), "go"));
    return rv_driver_find_dialog(window);
}

void rv_driver_choose(gpointer dialog, const char *row, const char *id)
{
    AdwComboRow *found = ADW_COMBO_ROW(rv_driver_find(dialog, row));
    rv_choice_row_choose(found, id);
    g_assert_cmpstr(rv_choice_row_get(found), ==, id);
    catch_up(dialog);
}

void rv_driver_export_to(gpointer window, const char *path)
{
    g_autoptr(GtkWindow) dialog = g_object_ref(rv_driver_export_dialog(window));
    rv_driver_click(rv_driver_find(dialog, "go"));
    RV_WAIT_UNTIL(!gtk_widget_get_mapped(GTK_WIDGET(dialog)));
    rv_driver_answer_file_dialog(window, path);
}

void rv_driver_reveal(const RvFixture *f, int answers)
{
    while (answers > 0) {
        rv_driver_press(f, "Next");
        rv_driver_wait_for_scene(f);
        answers -= rv_lesson_bar_is_revealed(rv_driver_lesson_bar(f));
    }
}
