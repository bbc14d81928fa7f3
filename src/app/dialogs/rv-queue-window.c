#include "rv-queue-window.h"

#include "rv-export.h"
#include "rv-job-bar.h"
#include "rv-output-names.h"
#include "rv-widgets.h"

/* In the order of the list. */
static const char *const endings[] = {"jpg", "png", "jps", "mpo", "gif", "png"};
enum { DEPTH_MAP = G_N_ELEMENTS(endings) - 1 };

struct _RvQueueWindow {
    AdwWindow parent;
    AdwActionRow *from_row, *to_row;
    AdwComboRow *kind;
    GtkWidget *choices, *convert, *list;
    GtkStringList *lines;
    RvJobBar *job_bar;

    RvDocument *document;
    GStrv photos;
    char *to;
    GAsyncQueue *outcomes; /* A line for each photo that the job has finished. */
    guint shown, timer;
};

G_DEFINE_FINAL_TYPE(RvQueueWindow, rv_queue_window, ADW_TYPE_WINDOW)

typedef struct {
    GStrv photos;
    char *to;
    guint kind;
    RvSettings *settings;
    GAsyncQueue *outcomes;
    int converted, kept, failed;
} Queue;

static void free_queue(gpointer data)
{
    Queue *queue = data;
    g_strfreev(queue->photos);
    g_free(queue->to);
    rv_settings_free(queue->settings);
    g_async_queue_unref(queue->outcomes);
    g_free(queue);
}

/* Nothing is replaced, so a queue that was stopped goes on with what is missing. */
static gboolean convert_photo(const Queue *queue, const char *photo, const char *name, GError **error)
{
    g_autoptr(RvSource) source = rv_source_open(photo, error);
    if (!source)
        return FALSE;
    g_autofree char *suffix = queue->kind == DEPTH_MAP ? g_strdup("_depth")
                              : queue->kind < 2        ? rv_stereo_name_ending(queue->settings, source, TRUE)
                                                       : g_strdup("");
    g_autofree char *path = g_strdup_printf("%s/%s%s.%s", queue->to, name, suffix, endings[queue->kind]);
    g_autoptr(RvPlan) plan = rv_plan_new(queue->settings, source, 0);
    g_autoptr(RvCache) cache = rv_cache_new(1 << 27);
    return rv_export(&(RvEvaluator){cache}, plan,
                     &(RvExport){rv_layer_named(queue->kind == DEPTH_MAP ? "depth" : "stereo"),
                                 queue->kind == DEPTH_MAP, path},
                     error);
}

static gboolean run(gpointer data, const RvProgress *progress, GError **error)
{
    Queue *queue = data;
    g_auto(GStrv) names = rv_choose_output_names((const char *const *)queue->photos);
    for (guint i = 0, count = g_strv_length(names); i < count; i++) {
        rv_progress_report(progress, _("Converting"), (double)i / count);
        g_autoptr(GError) failure = NULL;
        convert_photo(queue, queue->photos[i], names[i], &failure);
        if (!rv_check_not_cancelled(error))
            return FALSE;
        const gboolean exists = g_error_matches(failure, RV_ERROR, RV_ERROR_EXISTS);
        ++*(!failure ? &queue->converted : exists ? &queue->kept : &queue->failed);
        g_autofree char *shown = g_filename_display_basename(queue->photos[i]);
        g_async_queue_push(queue->outcomes,
                           failure && !exists
                               ? g_utf8_make_valid(failure->message, -1)
                               : g_strdup_printf("%s: %s", shown, exists ? _("already there") : _("done")));
    }
    return TRUE;
}

static gboolean show_outcomes(gpointer window)
{
    RvQueueWindow *self = window;
    for (char *line; (line = g_async_queue_try_pop(self->outcomes)); g_free(line))
        gtk_string_list_splice(self->lines, self->shown++, 1, (const char *[]){line, NULL});
    return G_SOURCE_CONTINUE;
}

static void update(RvQueueWindow *self)
{
    gtk_widget_set_sensitive(self->choices, !rv_job_bar_is_busy(self->job_bar));
    gtk_widget_set_sensitive(self->convert, !rv_job_bar_is_busy(self->job_bar) && self->photos &&
                                                self->photos[0] && self->to);
}

static void finished(gpointer window, gpointer data, const GError *error G_GNUC_UNUSED)
{
    RvQueueWindow *self = window;
    const Queue *queue = data;
    g_autofree char *text = g_strdup_printf(_("Converted: %d. Already there: %d. Failed: %d."),
                                            queue->converted, queue->kept, queue->failed);
    g_clear_handle_id(&self->timer, g_source_remove);
    show_outcomes(self);
    rv_job_bar_say(self->job_bar, text, queue->failed > 0);
    update(self);
}

static void start(RvQueueWindow *self)
{
    static const RvJob job = {.run = run, .finished = finished, .free_data = free_queue};
    Queue *queue = g_new(Queue, 1);
    *queue = (Queue){g_strdupv(self->photos), g_strdup(self->to), adw_combo_row_get_selected(self->kind),
                     rv_settings_copy(rv_document_get_settings(self->document)),
                     g_async_queue_ref(self->outcomes)};
    rv_settings_forget_source(queue->settings);
    self->shown = 0;
    self->timer = g_timeout_add(100, show_outcomes, self);
    rv_job_bar_start(self->job_bar, &job, self, queue);
    update(self);
}

static void show_folder(AdwActionRow *row, const char *folder)
{
    g_autofree char *shown = g_filename_display_name(folder);
    g_autofree char *markup = g_markup_escape_text(shown, -1);
    adw_action_row_set_subtitle(row, markup);
}

static void use_destination(gpointer window, const char *folder)
{
    RvQueueWindow *self = window;
    g_free(self->to);
    self->to = g_strdup(folder);
    show_folder(self->to_row, folder);
    update(self);
}

static void use_photos(gpointer window, const char *folder)
{
    RvQueueWindow *self = window;
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    GPtrArray *photos = g_ptr_array_new();
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *type = g_content_type_guess(name, NULL, 0, NULL);
        if (*name != '.' && g_str_has_prefix(type, "image/"))
            g_ptr_array_add(photos, g_build_filename(folder, name, NULL));
    }
    g_ptr_array_sort(photos, rv_compare_texts);
    gtk_string_list_splice(self->lines, 0, g_list_model_get_n_items(G_LIST_MODEL(self->lines)), NULL);
    for (guint i = 0; i < photos->len; i++)
        gtk_string_list_take(self->lines, g_filename_display_basename(photos->pdata[i]));
    rv_job_bar_say(self->job_bar, photos->len ? NULL : _("There are no photos in that folder."), TRUE);
    g_ptr_array_add(photos, NULL);
    g_strfreev(self->photos);
    self->photos = (GStrv)g_ptr_array_free(photos, FALSE);
    show_folder(self->from_row, folder);
    g_autofree char *usual = g_build_filename(folder, "3D", NULL);
    use_destination(self, usual);
}

static void ask_for_photos(RvQueueWindow *self)
{
    rv_choose_file(self, _("Folder of Photos"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, use_photos);
}

static void ask_for_destination(RvQueueWindow *self)
{
    rv_choose_file(self, _("Folder for the Pictures"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                   use_destination);
}

void rv_queue_window_present(GtkWindow *parent, RvDocument *document)
{
    RvQueueWindow *self = g_object_new(RV_TYPE_QUEUE_WINDOW, "transient-for", parent, NULL);
    self->document = document;
    gtk_window_present(GTK_WINDOW(self));
}

static void finalize(GObject *object)
{
    RvQueueWindow *self = RV_QUEUE_WINDOW(object);
    g_clear_handle_id(&self->timer, g_source_remove);
    g_strfreev(self->photos);
    g_free(self->to);
    g_async_queue_unref(self->outcomes);
    G_OBJECT_CLASS(rv_queue_window_parent_class)->finalize(object);
}

static void rv_queue_window_class_init(RvQueueWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_set_template_from_resource(widget, RV_UI("queue-window"));
    gtk_widget_class_bind_template_child(widget, RvQueueWindow, from_row);
    gtk_widget_class_bind_template_child(widget, RvQueueWindow, to_row);
    gtk_widget_class_bind_template_child(widget, RvQueueWindow, kind);
    gtk_widget_class_bind_template_child(widget, RvQueueWindow, choices);
    gtk_widget_class_bind_template_child(widget, RvQueueWindow, convert);
    gtk_widget_class_bind_template_child(widget, RvQueueWindow, list);
    gtk_widget_class_bind_template_child(widget, RvQueueWindow, lines);
    gtk_widget_class_bind_template_child(widget, RvQueueWindow, job_bar);
    gtk_widget_class_bind_template_callback(widget, start);
    gtk_widget_class_bind_template_callback(widget, ask_for_photos);
    gtk_widget_class_bind_template_callback(widget, ask_for_destination);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void rv_queue_window_init(RvQueueWindow *self)
{
    self->outcomes = g_async_queue_new_full(g_free);
    gtk_widget_init_template(GTK_WIDGET(self));
    rv_list_show_texts(self->list, "factory", TRUE);
    update(self);
}
