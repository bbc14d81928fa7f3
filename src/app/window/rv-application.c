#include "rv-application.h"

#include "config.h"
#include "rv-batch-window.h"
#include "rv-preferences.h"
#include "rv-program.h"
#include "rv-recovery-offer.h"
#include "rv-temporary-files.h"

struct _RvApplication {
    AdwApplication parent;
};

G_DEFINE_FINAL_TYPE(RvApplication, rv_application, ADW_TYPE_APPLICATION)

static RvWindow *present_window(GApplication *application)
{
    RvWindow *window = g_object_new(RV_TYPE_WINDOW, "application", application, NULL);
    GSettings *preferences = rv_preferences();
    static const char *const remembered[] = {"default-width", "default-height", "maximized"};
    for (gsize i = 0; preferences && i < G_N_ELEMENTS(remembered); i++)
        g_settings_bind(preferences, remembered[i], window, remembered[i],
                        G_SETTINGS_BIND_SET | G_SETTINGS_BIND_GET | G_SETTINGS_BIND_GET_NO_CHANGES);
    gtk_window_present(GTK_WINDOW(window));
    return window;
}

static void activate(GApplication *application)
{
    RvWindow *window = present_window(application);
    rv_offer_recovery(window);
    rv_batch_windows_restore(GTK_APPLICATION(application));
}

static void open_files(GApplication *application, GFile **files, int count, const char *hint G_GNUC_UNUSED)
{
    for (int i = 0; i < count; i++) {
        RvWindow *window = present_window(application);
        rv_window_open(window, files[i]);
        if (i == 0)
            rv_offer_recovery(window);
    }
}

static void show_about(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                       gpointer application)
{
    AdwAboutWindow *about = g_object_new(
        ADW_TYPE_ABOUT_WINDOW, "transient-for", gtk_application_get_active_window(application),
        "application-name", "Relievo", "application-icon", APPLICATION_ID, "version", VERSION, "license-type",
        GTK_LICENSE_GPL_3_0, "comments", _("Turns photos and videos into stereo 3D, and shows its work."),
        "translator-credits", _("translator-credits"), NULL);
    adw_about_window_add_legal_section(about, _("Sample photo"), NULL, GTK_LICENSE_CUSTOM,
                                       "Judy Weggelaar, public domain");
    adw_about_window_add_legal_section(
        about, _("The lessons' photos"), NULL, GTK_LICENSE_CUSTOM,
        "Stefan van der Walt, CC0 1.0\nSpaceX, public domain\ndanielbuechele, CC BY 2.0");
    gtk_window_present(GTK_WINDOW(about));
}

static void show_manual(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                        gpointer application)
{
    g_autofree char *path = rv_program_find("share/doc/relievo/manual.html", "data/manual.html");
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autofree char *address = g_file_get_uri(file);
    gtk_show_uri(gtk_application_get_active_window(application), address, GDK_CURRENT_TIME);
}

static void quit(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED, gpointer application)
{
    /* Closing each window lets it ask about unsaved work and lets exports finish. */
    g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(application));
    for (const GList *window = windows; window; window = window->next)
        gtk_window_close(window->data);
}

static void apply_style(GSettings *preferences)
{
    static const AdwColorScheme schemes[] = {ADW_COLOR_SCHEME_DEFAULT, ADW_COLOR_SCHEME_FORCE_LIGHT,
                                             ADW_COLOR_SCHEME_FORCE_DARK};
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       schemes[g_settings_get_enum(preferences, "style")]);
}

static void follow_style(GApplication *application, GSettings *preferences)
{
    g_autoptr(GAction) style = g_settings_create_action(preferences, "style");
    g_action_map_add_action(G_ACTION_MAP(application), style);
    g_signal_connect(preferences, "changed::style", G_CALLBACK(apply_style), NULL);
    apply_style(preferences);
}

static void keep_work_and_die(int signal_number)
{
    for (const GList *window = gtk_application_get_windows(GTK_APPLICATION(g_application_get_default()));
         window; window = window->next)
        if (RV_IS_WINDOW(window->data))
            rv_window_keep_work(window->data);
    rv_temporary_files_remove_and_die(signal_number);
}

static void startup(GApplication *application)
{
    static const GActionEntry actions[] = {{"about", show_about}, {"help", show_manual}, {"quit", quit}};
    G_APPLICATION_CLASS(rv_application_parent_class)->startup(application);
    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions), application);
    gtk_application_set_accels_for_action(GTK_APPLICATION(application), "app.quit",
                                          (const char *[]){"<Control>q", NULL});
    gtk_window_set_default_icon_name(APPLICATION_ID);
    if (rv_preferences())
        follow_style(application, rv_preferences());
    rv_watch_ending_signals(NULL, keep_work_and_die);
}

static void rv_application_class_init(RvApplicationClass *class)
{
    G_APPLICATION_CLASS(class)->startup = startup;
    G_APPLICATION_CLASS(class)->activate = activate;
    G_APPLICATION_CLASS(class)->open = open_files;
}

static void rv_application_init(RvApplication *self)
{
    g_set_application_name("Relievo");
    g_application_set_option_context_summary(
        G_APPLICATION(self), _("Turns photos and videos into stereo 3D, and shows its work."));
}

RvApplication *rv_application_new(void)
{
    return g_object_new(RV_TYPE_APPLICATION, "application-id", APPLICATION_ID, "flags",
                        G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE, NULL);
}
