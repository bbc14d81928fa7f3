#include "rv-queue-window.h"

#include "rv-job-bar.h"
#include "rv-output-names.h"
#include "rv-questions.h"
#include "rv-queue.h"
#include "rv-widgets.h"

/* The list has the document's format in these kinds of picture, and then every other format. */
static const char *const picture_endings[] = {"jpg", "png"};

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

static const RvFormat *first_other_format(void)
{
    const RvFormat *format = rv_formats;
    while (rv_format_is_picture(format))
        format++;
    return format;
}

static void free_queue(gpointer data)
{
    Queue *queue = data;
    g_strfreev(queue->photos);
    g_free(queue->to);
    rv_settings_free(queue->settings);
    g_async_queue_unref(queue->outcomes);
    g_free(queue);
}

/* Returns the photo's line in the list. */
static char *convert_photo(Queue *queue, const char *photo, const char *name)
{
    const int other = (int)queue->kind - (int)G_N_ELEMENTS(picture_endings);
    const RvFormat *format = other < 0 ? rv_format_chosen(queue->settings) : first_other_format() + other;
    g_auto(GStrv) endings = g_strsplit(other < 0 ? picture_endings[queue->kind] : format->endings, " ", 2);
    const RvQueueRecipe recipe = {
        .settings = queue->settings,
        .destination = {.folder = queue->to, .ending = endings[0], .format = format}};
    RvQueueOutcome outcome = {0};
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    const gboolean done = rv_queue_convert(&recipe, photo, name, &outcome, notes, &error);
    g_autofree char *path = outcome.path;
    if (!done) {
        queue->failed += rv_check_not_cancelled(NULL);
        return g_utf8_make_valid(error->message, -1);
    }
    queue->kept += outcome.was_there;
    queue->converted += !outcome.was_there;
    g_autofree char *from = g_filename_display_basename(photo);
    g_autofree char *to = g_filename_display_basename(path);
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s → %s: %s", from, to, outcome.was_there ? _("already there") : _("done"));
    for (guint i = 0; i < notes->len; i++)
        g_string_append_printf(line, "%s%s", i ? " " : ". ", (const char *)notes->pdata[i]);
    return g_string_free(line, FALSE);
}

static gboolean run(gpointer data, const RvProgress *progress, GError **error)
{
    Queue *queue = data;
    g_auto(GStrv) names = rv_choose_output_names((const char *const *)queue->photos);
    for (guint i = 0, count = g_strv_length(names); i < count; i++) {
        rv_progress_report(progress, _("Converting"), (double)i / count);
        g_autofree char *line = convert_photo(queue, queue->photos[i], names[i]);
        if (!rv_check_not_cancelled(error))
            return FALSE;
        g_async_queue_push(queue->outcomes, g_steal_pointer(&line));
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
    *queue = (Queue){.photos = g_strdupv(self->photos),
                     .to = g_strdup(self->to),
                     .kind = adw_combo_row_get_selected(self->kind),
                     .settings = rv_settings_copy(rv_document_get_settings(self->document)),
                     .outcomes = g_async_queue_ref(self->outcomes)};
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
    g_autofree char *proposed = g_build_filename(folder, "3D", NULL);
    use_destination(self, proposed);
}

static void ask_for_photos(RvQueueWindow *self)
{
    rv_choose_file(self, _("Folder of Photos"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                   RV_REPLY(use_photos, self));
}

static void ask_for_destination(RvQueueWindow *self)
{
    rv_choose_file(self, _("Folder for the Pictures"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                   RV_REPLY(use_destination, self));
}

void rv_queue_window_present(GtkWindow *parent, RvDocument *document)
{
    RvQueueWindow *self = g_object_new(RV_TYPE_QUEUE_WINDOW, "transient-for", parent, NULL);
    self->document = document;
    gtk_window_present(GTK_WINDOW(self));
}

static void dispose(GObject *object)
{
    g_clear_handle_id(&RV_QUEUE_WINDOW(object)->timer, g_source_remove);
    G_OBJECT_CLASS(rv_queue_window_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    RvQueueWindow *self = RV_QUEUE_WINDOW(object);
    g_strfreev(self->photos);
    g_free(self->to);
    g_async_queue_unref(self->outcomes);
    G_OBJECT_CLASS(rv_queue_window_parent_class)->finalize(object);
}

static void rv_queue_window_class_init(RvQueueWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_set_template_from_resource(widget, RV_UI("dialogs/queue-window"));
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
    for (const RvFormat *format = first_other_format(); format->id; format++)
        gtk_string_list_append(GTK_STRING_LIST(adw_combo_row_get_model(self->kind)), _(format->title));
    rv_list_show_texts(self->list, "factory", FALSE);
    update(self);
}
