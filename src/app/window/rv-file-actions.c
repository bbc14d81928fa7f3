#include "rv-file-actions.h"

#include "rv-lesson.h"
#include "rv-map-choice.h"
#include "rv-opening.h"
#include "rv-output-file.h"
#include "rv-presets.h"
#include "rv-questions.h"
#include "rv-source-actions.h"
#include "rv-widgets.h"

enum { MOST_RECENT = 8 };

void rv_file_actions_open(const RvFileActions *self, GFile *file)
{
    g_autofree char *name = g_file_get_basename(file);
    const gboolean is_shipped = g_file_has_uri_scheme(file, "resource");
    if (!g_file_peek_path(file) && !is_shipped)
        rv_show_error(self->window, _("Only local files can be used"));
    else if (is_shipped || rv_has_ending(name, RV_LESSON_ENDING))
        rv_lesson_bar_open(self->lesson_bar, file);
    else
        rv_open(self->window, self->document, g_file_peek_path(file), RV_WORK_FILE, (RvSequel){0});
}

static void destroy(gpointer window)
{
    gtk_window_destroy(window);
}

static void close_when_saved(gpointer data, const char *answer G_GNUC_UNUSED)
{
    const RvFileActions *self = data;
    rv_when_saved(self->window, self->document, (RvSequel){.go_on = destroy, .data = self->window});
}

static gboolean hold_closing(RvFileActions *self)
{
    rv_commit_typing(self->window);
    if (rv_job_bar_is_busy(self->job_bar)) {
        GtkWindow *question =
            rv_ask(self->window, _("Stop the Export?"),
                   _("What is finished is kept, and the same export will go on from there."),
                   RV_REPLY(close_when_saved, self), "discard", _("_Stop and Close"), NULL);
        rv_follow(self->job_bar, "busy", gtk_window_close, question);
        return TRUE;
    }
    if (!rv_document_is_modified(self->document))
        return FALSE;
    close_when_saved(self, NULL);
    return TRUE;
}

static void open_path(gpointer self, const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    rv_file_actions_open(self, file);
}

static void ask_to_open(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    RvFileActions *self = data;
    GtkFileChooser *chooser = rv_choose_file(self->window, _("Open a Photo, Video or Project"),
                                             GTK_FILE_CHOOSER_ACTION_OPEN, RV_REPLY(open_path, self));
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

static void open_address(GSimpleAction *action G_GNUC_UNUSED, GVariant *address, gpointer self)
{
    g_autoptr(GFile) file = g_file_new_for_uri(g_variant_get_string(address, NULL));
    rv_file_actions_open(self, file);
}

static void open_sample(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvFileActions *self = data;
    rv_open(self->window, self->document, NULL, RV_WORK_FILE, (RvSequel){0});
}

static void save(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvFileActions *self = data;
    rv_save(self->window, self->document);
}

static void save_as(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvFileActions *self = data;
    rv_save_as(self->window, self->document);
}

static void apply_preset(GSimpleAction *action G_GNUC_UNUSED, GVariant *address, gpointer data)
{
    const RvFileActions *self = data;
    g_autofree char *path = g_filename_from_uri(g_variant_get_string(address, NULL), NULL, NULL);
    rv_preset_apply(self->window, self->document, path);
}

static void save_preset(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvFileActions *self = data;
    rv_preset_save(self->window, self->document, self->presets_menu);
}

static void show_imported(gpointer view)
{
    g_object_set(view, "inspecting", TRUE, NULL);
    rv_view_state_show(view, rv_layers()->imported);
}

static void import_map(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvFileActions *self = data;
    rv_choose_map(GTK_WIDGET(self->window), self->document, rv_parameters()->maps[RV_IMPORTED_MAP].file,
                  _("Import a Depth Map"), show_imported, self->view);
}

static void show_truth(gpointer view)
{
    rv_view_state_set_panel(view, "truth");
}

static const RvStage *first_vacancy(const RvFileActions *self)
{
    RvPipeline cue = rv_cues();
    while (*cue && !rv_cue_is_vacant(rv_document_get_settings(self->document), *cue))
        cue++;
    return *cue;
}

static void show_grid(gpointer view)
{
    rv_view_state_set_view(view, RV_VIEW_GRID);
}

static void add_map(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvFileActions *self = data;
    const RvStage *cue = first_vacancy(self);
    if (cue)
        rv_choose_map(GTK_WIDGET(self->window), self->document,
                      (RvSetting){cue, rv_stage_find_parameter(cue, "file")}, _("Import a Depth Map"),
                      show_grid, self->view);
    else
        rv_show_error(self->window, _("Every place for an imported map is taken"));
}

static void import_truth(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvFileActions *self = data;
    rv_choose_map(GTK_WIDGET(self->window), self->document, rv_parameters()->maps[RV_TRUE_MAP].file,
                  _("Load True Depth"), show_truth, self->view);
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

void rv_file_actions_add(RvFileActions *actions)
{
    static const GActionEntry entries[] = {
        {"open", ask_to_open},          {"open-address", open_address, "s"},
        {"sample", open_sample},        {"save", save},
        {"save-as", save_as},           {"preset", apply_preset, "s"},
        {"save-preset", save_preset},   {"import-map", import_map},
        {"import-truth", import_truth}, {"add-map", add_map},
    };
    static const char *const need_a_source[] = {"save", "save-as", "import-map", "add-map", "import-truth"};
    GActionMap *map = G_ACTION_MAP(actions->window);
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), actions);
    for (gsize i = 0; i < G_N_ELEMENTS(need_a_source); i++)
        rv_action_enable_with(map, need_a_source[i], actions->document, "has-source");
    g_signal_connect_swapped(actions->window, "close-request", G_CALLBACK(hold_closing), actions);
    rv_follow(gtk_recent_manager_get_default(), "changed", list_recent, actions->recent_menu);
    list_recent(actions->recent_menu);
    rv_source_actions_add(actions);
    rv_presets_list(actions->presets_menu);
}
