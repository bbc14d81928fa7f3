#include "rv-file-actions.h"

#include "rv-lesson-bar.h"
#include "rv-lesson.h"
#include "rv-output-file.h"
#include "rv-recovery.h"
#include "rv-widgets.h"

#include <glib/gstdio.h>

enum { MOST_RECENT = 8 };

typedef enum { THEN_NOTHING, THEN_OPEN, THEN_SAMPLE, THEN_CLOSE } Then;

typedef struct {
    GMenu *recent, *presets;
    Then then; /* What waits for the unsaved work to be dealt with. */
    GFile *next;
    char *orphan;
} Files;

static Files *files_of(gpointer window)
{
    return g_object_get_data(window, "files");
}

static void go_on(gpointer window)
{
    Files *files = files_of(window);
    const Then then = files->then;
    files->then = THEN_NOTHING;
    g_autofree char *name = then == THEN_OPEN ? g_file_get_basename(files->next) : NULL;
    if (name && rv_has_ending(name, RV_LESSON_ENDING) &&
        (g_file_is_native(files->next) || g_file_has_uri_scheme(files->next, "resource")))
        rv_lesson_bar_open(rv_window_get_part(window, "lesson_bar"), files->next);
    else if (then == THEN_OPEN)
        rv_document_open(rv_window_get_document(window), files->next);
    else if (then == THEN_SAMPLE)
        rv_document_open_sample(rv_window_get_document(window));
    else if (then == THEN_CLOSE)
        gtk_window_destroy(window);
}

static void remember(const char *path)
{
    g_autofree char *address = path ? g_filename_to_uri(path, NULL, NULL) : NULL;
    if (address)
        gtk_recent_manager_add_item(gtk_recent_manager_get_default(), address);
}

static void save_to(gpointer window, const char *path)
{
    /* The dialog has asked about replacing the name that was typed, but not one with the ending added. */
    g_autofree char *named = g_strconcat(path, rv_is_project_name(path) ? "" : RV_PROJECT_ENDING, NULL);
    g_autoptr(GError) error = NULL;
    if (!rv_document_save(rv_window_get_document(window), named, rv_is_project_name(path), &error)) {
        rv_window_show_error(window, error->message);
        return;
    }
    remember(named);
    rv_toast(window, _("Project saved"));
    go_on(window);
}

static void save(gpointer window, gboolean asks_for_name)
{
    RvDocument *document = rv_window_get_document(window);
    const char *path = rv_document_get_project_path(document);
    if (path && !asks_for_name)
        save_to(window, path);
    else
        rv_suggest_name(rv_choose_file(window, _("Save Project"), GTK_FILE_CHOOSER_ACTION_SAVE, save_to),
                        path ? path : rv_document_get_source(document)->path, RV_PROJECT_ENDING);
}

static void settle_unsaved(gpointer window, const char *answer)
{
    if (g_str_equal(answer, "save"))
        save(window, FALSE);
    else
        go_on(window);
}

static void when_saved(RvWindow *window, Then then)
{
    files_of(window)->then = then;
    if (rv_document_is_modified(rv_window_get_document(window)))
        rv_ask(window, _("Save Your Work?"),
               _("A project keeps the settings and strokes. They are lost otherwise."), settle_unsaved,
               "discard", _("_Discard"), "save", _("_Save"), NULL);
    else
        go_on(window);
}

void rv_file_actions_open(RvWindow *window, GFile *file)
{
    g_set_object(&files_of(window)->next, file);
    when_saved(window, THEN_OPEN);
}

static void close_in_spite_of_export(gpointer window, const char *answer G_GNUC_UNUSED)
{
    when_saved(window, THEN_CLOSE);
}

gboolean rv_file_actions_hold_closing(RvWindow *window)
{
    if (rv_job_bar_is_busy(rv_window_get_job_bar(window))) {
        rv_ask(window, _("Stop the Export?"),
               _("What is finished is kept, and the same export will go on from there."),
               close_in_spite_of_export, "discard", _("_Stop and Close"), NULL);
        return TRUE;
    }
    if (!rv_document_is_modified(rv_window_get_document(window)))
        return FALSE;
    when_saved(window, THEN_CLOSE);
    return TRUE;
}

static void open_path(gpointer window, const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    rv_file_actions_open(window, file);
}

static void ask_to_open(RvWindow *window)
{
    GtkFileChooser *chooser =
        rv_choose_file(window, _("Open a Photo, Video or Project"), GTK_FILE_CHOOSER_ACTION_OPEN, open_path);
    g_autoptr(GtkFileFilter) media =
        g_object_new(GTK_TYPE_FILE_FILTER, "name", _("Photos, Videos and Projects"), NULL);
    g_autoptr(GtkFileFilter) all = g_object_new(GTK_TYPE_FILE_FILTER, "name", _("All Files"), NULL);
    gtk_file_filter_add_mime_type(media, "image/*");
    gtk_file_filter_add_mime_type(media, "video/*");
    gtk_file_filter_add_pattern(media, "*" RV_PROJECT_ENDING);
    gtk_file_filter_add_pattern(media, "*." RV_LESSON_ENDING);
    gtk_file_filter_add_pattern(all, "*");
    gtk_file_chooser_add_filter(chooser, media);
    gtk_file_chooser_add_filter(chooser, all);
}

static void import_map(gpointer window, const char *path)
{
    rv_document_set(rv_window_get_document(window), "imported.file", path);
    rv_window_inspect(window, "imported");
}

static void use_truth(gpointer window, const char *holds)
{
    RvDocument *document = rv_window_get_document(window);
    RvSettings *settings = rv_settings_copy(rv_document_get_settings(document));
    rv_settings_set(settings, "truth.file", g_file_peek_path(files_of(window)->next));
    rv_settings_set(settings, "truth.holds", holds);
    rv_document_take_settings(document, NULL, settings);
    g_autoptr(GVariant) panel = g_action_group_get_action_state(window, "panel");
    if (!g_str_equal(g_variant_get_string(panel, NULL), "truth"))
        g_action_group_activate_action(window, "panel", g_variant_new_string("truth"));
}

static void choose_map(RvWindow *window, const char *title, RvChosenFunc chosen)
{
    const RvSource *source = rv_document_get_source(rv_window_get_document(window));
    rv_suggest_folder(rv_choose_file(window, title, GTK_FILE_CHOOSER_ACTION_OPEN, chosen),
                      source ? source->path : NULL);
}

/* A video's maps are numbered, and any one of them stands for its folder. */
static void import_truth(gpointer window, const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_clear_object(&files_of(window)->next);
    files_of(window)->next = rv_document_get_source(rv_window_get_document(window))->is_video
                                 ? g_file_get_parent(file)
                                 : g_object_ref(file);
    rv_ask_what_white_means(window, use_truth);
}

static char *presets_folder(void)
{
    return g_build_filename(g_get_user_config_dir(), "relievo", "presets", NULL);
}

static void list_presets(GMenu *menu)
{
    g_autofree char *folder = presets_folder();
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    g_menu_remove_all(menu);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *address = g_filename_to_uri(path, NULL, NULL);
        g_autofree char *stem = rv_file_stem(name);
        g_autofree char *shown = g_filename_display_name(stem);
        if (rv_is_project_name(name))
            rv_menu_add_file(menu, shown, "win.preset", address);
    }
}

static void save_preset(gpointer window, const char *path)
{
    RvDocument *document = rv_window_get_document(window);
    g_autofree char *named = g_strconcat(path, rv_is_project_name(path) ? "" : RV_PROJECT_ENDING, NULL);
    g_autoptr(RvSettings) settings = rv_settings_copy(rv_document_get_settings(document));
    g_autoptr(GError) error = NULL;
    rv_settings_forget_source(settings);
    if (!rv_project_write(&(RvProject){NULL, 0, rv_document_get_method(document), settings}, named,
                          rv_is_project_name(path), &error))
        rv_window_show_error(window, error->message);
    list_presets(files_of(window)->presets);
}

static void ask_for_preset_name(RvWindow *window)
{
    g_autofree char *folder = presets_folder();
    g_autofree char *model = g_build_filename(folder, _("preset"), NULL);
    g_mkdir_with_parents(folder, 0777);
    rv_suggest_name(rv_choose_file(window, _("Save Preset"), GTK_FILE_CHOOSER_ACTION_SAVE, save_preset),
                    model, RV_PROJECT_ENDING);
}

static int newest_first(gconstpointer a, gconstpointer b)
{
    return g_date_time_compare(gtk_recent_info_get_modified((GtkRecentInfo *)b),
                               gtk_recent_info_get_modified((GtkRecentInfo *)a));
}

static void list_recent(GMenu *menu)
{
    GList *all = g_list_sort(gtk_recent_manager_get_items(gtk_recent_manager_get_default()), newest_first);
    g_menu_remove_all(menu);
    for (const GList *item = all; item && g_menu_model_get_n_items(G_MENU_MODEL(menu)) < MOST_RECENT;
         item = item->next)
        if (gtk_recent_info_has_application(item->data, g_get_application_name()) &&
            gtk_recent_info_exists(item->data))
            rv_menu_add_file(menu, gtk_recent_info_get_display_name(item->data), "win.open-address",
                             gtk_recent_info_get_uri(item->data));
    g_list_free_full(all, (GDestroyNotify)gtk_recent_info_unref);
}

static void note_opened(RvWindow *window)
{
    RvDocument *document = rv_window_get_document(window);
    const RvSource *source = rv_document_get_source(document);
    Files *files = files_of(window);
    if (!rv_document_is_scene(document))
        remember(rv_document_get_project_path(document) ? rv_document_get_project_path(document)
                 : source                               ? source->path
                                                        : NULL);
    /* Work whose source could not be opened stays, for a time when it can. */
    if (files->orphan && rv_document_is_modified(document))
        g_unlink(files->orphan);
    g_clear_pointer(&files->orphan, g_free);
}

static void settle_orphan(gpointer window, const char *answer)
{
    Files *files = files_of(window);
    g_auto(GStrv) orphans = rv_recovery_find_orphans();
    if (!orphans[0])
        return;
    if (g_str_equal(answer, "discard")) {
        g_unlink(orphans[0]);
        rv_file_actions_offer_recovery(window);
        return;
    }
    g_free(files->orphan);
    files->orphan = g_strdup(orphans[0]);
    rv_document_recover(rv_window_get_document(window), orphans[0]);
}

void rv_file_actions_offer_recovery(RvWindow *window)
{
    g_auto(GStrv) orphans = rv_recovery_find_orphans();
    g_autoptr(RvProject) project = orphans[0] ? rv_project_read(orphans[0], NULL) : NULL;
    if (!project || !project->source)
        return;
    g_autofree char *name = g_filename_display_basename(project->source);
    g_autofree char *body = g_strdup_printf(_("Relievo ended before your work on “%s” was saved."), name);
    rv_ask(window, _("Recover Unsaved Work?"), body, settle_orphan, "discard", _("_Discard"), "save",
           _("_Recover"), NULL);
}

static void act(GtkWidget *widget, const char *action, GVariant *value)
{
    RvWindow *window = RV_WINDOW(widget);
    g_autoptr(GFile) file = value ? g_file_new_for_uri(g_variant_get_string(value, NULL)) : NULL;
    files_of(window)->then = THEN_NOTHING;
    if (g_str_equal(action, "win.open"))
        ask_to_open(window);
    else if (g_str_equal(action, "win.open-address"))
        rv_file_actions_open(window, file);
    else if (g_str_equal(action, "win.preset"))
        rv_document_open(rv_window_get_document(window), file);
    else if (g_str_equal(action, "win.sample"))
        when_saved(window, THEN_SAMPLE);
    else if (g_str_equal(action, "win.import-map"))
        choose_map(window, _("Import a Depth Map"), import_map);
    else if (g_str_equal(action, "win.import-truth"))
        choose_map(window, _("Load True Depth"), import_truth);
    else if (g_str_equal(action, "win.save-preset"))
        ask_for_preset_name(window);
    else
        save(window, g_str_equal(action, "win.save-as"));
}

void rv_file_actions_install(GtkWidgetClass *class)
{
    static const char *const plain[] = {"win.open",        "win.sample",     "win.save",        "win.save-as",
                                        "win.save-preset", "win.import-map", "win.import-truth"};
    for (gsize i = 0; i < G_N_ELEMENTS(plain); i++)
        gtk_widget_class_install_action(class, plain[i], NULL, act);
    gtk_widget_class_install_action(class, "win.open-address", "s", act);
    gtk_widget_class_install_action(class, "win.preset", "s", act);
}

static void free_files(gpointer data)
{
    Files *files = data;
    g_clear_object(&files->next);
    g_free(files->orphan);
    g_free(files);
}

void rv_file_actions_set_up(RvWindow *window, GMenu *recent, GMenu *presets)
{
    g_object_set_data_full(G_OBJECT(window), "files", g_memdup2(&(Files){recent, presets}, sizeof(Files)),
                           free_files);
    rv_recovery_watch(rv_window_get_document(window));
    rv_follow(rv_window_get_document(window), "opened", note_opened, window);
    rv_follow(gtk_recent_manager_get_default(), "changed", list_recent, recent);
    list_recent(recent);
    list_presets(presets);
}
