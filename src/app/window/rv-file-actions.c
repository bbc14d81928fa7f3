#include "rv-file-actions.h"

#include "rv-batch-window.h"
#include "rv-lesson.h"
#include "rv-listing.h"
#include "rv-map-choice.h"
#include "rv-opening.h"
#include "rv-output-file.h"
#include "rv-presets.h"
#include "rv-questions.h"
#include "rv-recent.h"
#include "rv-widgets.h"

enum { MOST_RECENT = 8 };

static void convert(const RvFileActions *self, const char *const *inputs)
{
    rv_commit_typing(self->window);
    rv_batch_window_present(gtk_window_get_application(self->window), inputs, self->document);
}

static void convert_folder(gpointer self, const char *path)
{
    convert(self, (const char *const[]){path, NULL});
}

typedef struct {
    const RvFileActions *actions;
    char *path;
    gboolean holds_frames;
} Folder;

static gboolean examine_folder(gpointer data, const RvProgress *progress G_GNUC_UNUSED,
                               GError **error G_GNUC_UNUSED)
{
    Folder *folder = data;
    folder->holds_frames = rv_is_folder_of_frames(folder->path);
    return TRUE;
}

static void use_folder(gpointer window, gpointer data, const GError *error G_GNUC_UNUSED)
{
    const Folder *folder = data;
    if (folder->holds_frames)
        rv_open(window, folder->actions->document, folder->path, RV_WORK_FILE, (RvSequel){0});
    else
        convert_folder((gpointer)folder->actions, folder->path);
}

static void free_folder(gpointer folder)
{
    g_free(((Folder *)folder)->path);
    g_free(folder);
}

static void open_folder(const RvFileActions *self, const char *path)
{
    static const RvJob job = {.run = examine_folder, .finished = use_folder, .free_data = free_folder};
    rv_job_start(&job, self->window, g_memdup2(&(Folder){self, g_strdup(path)}, sizeof(Folder)), NULL);
}

void rv_file_actions_open(const RvFileActions *self, GFile *file)
{
    g_autofree char *name = g_file_get_basename(file);
    const gboolean is_shipped = g_file_has_uri_scheme(file, "resource");
    if (!g_file_peek_path(file) && !is_shipped)
        rv_show_error(self->window, _("Only local files can be used"));
    else if (is_shipped || rv_has_ending(name, RV_LESSON_ENDING))
        rv_lesson_bar_open(self->lesson_bar, file, 0);
    else if (g_file_test(g_file_peek_path(file), G_FILE_TEST_IS_DIR))
        open_folder(self, g_file_peek_path(file));
    else
        rv_open(self->window, self->document, g_file_peek_path(file), RV_WORK_FILE, (RvSequel){0});
}

void rv_file_actions_drop(const RvFileActions *self, GdkFileList *list)
{
    g_autoptr(GSList) files = gdk_file_list_get_files(list);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(2, NULL, TRUE);
    for (const GSList *file = files; file; file = file->next) {
        if (!files->next || !g_file_peek_path(file->data)) {
            rv_file_actions_open(self, file->data);
            return;
        }
        g_ptr_array_add(paths, (gpointer)g_file_peek_path(file->data));
    }
    if (paths->len > 0)
        convert(self, (const char *const *)paths->pdata);
}

static void ask_for_folder(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    RvFileActions *self = data;
    rv_choose_file(self->window, _("Folder of Photos and Videos"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                   RV_REPLY(convert_folder, self));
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

static void show_imported(gpointer data)
{
    const RvFileActions *self = data;
    const RvStage *last = rv_layers()->imported.stage;
    for (RvPipeline cue = rv_cues(); *cue; cue++)
        if ((*cue)->class == last->class && !rv_cue_is_vacant(rv_document_get_settings(self->document), *cue))
            last = *cue;
    g_object_set(self->view, "inspecting", TRUE, NULL);
    rv_view_state_show(self->view, (RvLayerId){last});
}

static void import_map(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvFileActions *self = data;
    const RvStage *cue = first_vacancy(self);
    if (cue)
        rv_choose_map(GTK_WIDGET(self->window), self->document, rv_setting_of(cue, "file"),
                      _("Import a Depth Map"), show_imported, data);
    else
        rv_show_error(self->window, _("Every place for an imported map is taken"));
}

static void import_truth(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvFileActions *self = data;
    rv_choose_map(GTK_WIDGET(self->window), self->document, rv_parameters()->maps[RV_TRUE_MAP].file,
                  _("Load True Depth"), show_truth, self->view);
}

static void list_recent(GMenu *menu)
{
    g_autoptr(GPtrArray) files = rv_recent_files(MOST_RECENT);
    g_menu_remove_all(menu);
    for (guint i = 0; i < files->len; i++)
        rv_menu_add_file(menu, gtk_recent_info_get_display_name(files->pdata[i]), "win.open-address",
                         gtk_recent_info_get_uri(files->pdata[i]));
}

void rv_file_actions_add(RvFileActions *actions)
{
    static const GActionEntry entries[] = {
        {"open", ask_to_open},          {"open-address", open_address, "s"},
        {"sample", open_sample},        {"save", save},
        {"save-as", save_as},           {"preset", apply_preset, "s"},
        {"save-preset", save_preset},   {"import-map", import_map},
        {"import-truth", import_truth}, {"batch", ask_for_folder},
    };
    static const char *const need_a_source[] = {"save", "save-as", "import-map", "import-truth"};
    GActionMap *map = G_ACTION_MAP(actions->window);
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), actions);
    for (gsize i = 0; i < G_N_ELEMENTS(need_a_source); i++)
        rv_action_enable_with(map, need_a_source[i], actions->document, "has-source");
    g_signal_connect_swapped(actions->window, "close-request", G_CALLBACK(hold_closing), actions);
    rv_follow(gtk_recent_manager_get_default(), "changed", list_recent, actions->recent_menu);
    list_recent(actions->recent_menu);
    rv_presets_list(actions->presets_menu);
}
