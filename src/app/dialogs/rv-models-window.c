#include "rv-models-window.h"

#include "rv-download.h"
#include "rv-job-bar.h"
#include "rv-model-trial.h"
#include "rv-questions.h"
#include "rv-widgets.h"

struct _RvModelsWindow {
    AdwWindow parent;
    AdwPreferencesGroup *models;
    AdwActionRow *folder;
    RvJobBar *job_bar;
    GtkButton *buttons[RV_N_MODELS];
    RvDocument *document;
};

G_DEFINE_FINAL_TYPE(RvModelsWindow, rv_models_window, ADW_TYPE_WINDOW)

static void update(RvModelsWindow *self)
{
    g_autofree char *folder = rv_models_folder();
    g_autofree char *shown = g_filename_display_name(folder);
    g_autofree char *markup = g_markup_escape_text(shown, -1);
    adw_action_row_set_subtitle(self->folder, markup);
    for (int i = 0; i < RV_N_MODELS; i++) {
        const gboolean is_usable = rv_model_check_usable(&rv_models[i], NULL);
        const gboolean has_failed = !is_usable && rv_model_check_installed(&rv_models[i], NULL);
        const char *offer = has_failed ? _("Try Again") : _("Download");
        gtk_button_set_label(self->buttons[i], is_usable ? _("Installed") : offer);
        gtk_widget_set_sensitive(GTK_WIDGET(self->buttons[i]),
                                 !is_usable && !rv_job_bar_is_busy(self->job_bar));
    }
}

static void finished(gpointer window, gpointer data G_GNUC_UNUSED, const GError *error G_GNUC_UNUSED)
{
    update(window);
    rv_document_refresh(RV_MODELS_WINDOW(window)->document);
}

static gboolean fetch(gpointer model, const RvProgress *progress, GError **error)
{
    return (rv_model_check_installed(model, NULL) || rv_model_fetch(model, progress, error)) &&
           rv_model_try(model, error);
}

static void download(RvModelsWindow *self, GtkWidget *button)
{
    static const RvJob job = {.run = fetch, .finished = finished};
    rv_job_bar_start(self->job_bar, &job, self, (gpointer)rv_model_find(gtk_widget_get_name(button), NULL));
    update(self);
}

static gboolean copy(gpointer path, const RvProgress *progress G_GNUC_UNUSED, GError **error)
{
    const RvModel *model = rv_model_add(path, error);
    return model && rv_model_try(model, error);
}

static void add_file(gpointer window, const char *path)
{
    static const RvJob job = {.run = copy, .finished = finished, .free_data = g_free};
    rv_job_bar_start(RV_MODELS_WINDOW(window)->job_bar, &job, window, g_strdup(path));
    update(window);
}

static void ask_for_file(RvModelsWindow *self)
{
    if (!rv_job_bar_is_busy(self->job_bar))
        rv_choose_file(self, _("Add a Model"), GTK_FILE_CHOOSER_ACTION_OPEN, RV_REPLY(add_file, self));
}

static gboolean move_to(gpointer path, const RvProgress *progress G_GNUC_UNUSED, GError **error)
{
    if (!rv_models_choose_folder(path, error))
        return FALSE;
    rv_models_try_new();
    return TRUE;
}

static void use_folder(gpointer window, const char *path)
{
    static const RvJob job = {.run = move_to, .finished = finished, .free_data = g_free};
    rv_job_bar_start(RV_MODELS_WINDOW(window)->job_bar, &job, window, g_strdup(path));
    update(window);
}

static void ask_for_folder(RvModelsWindow *self)
{
    if (!rv_job_bar_is_busy(self->job_bar))
        rv_choose_file(self, _("Folder for Models"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                       RV_REPLY(use_folder, self));
}

static void add_row(RvModelsWindow *self, int index)
{
    const RvModel *model = &rv_models[index];
    g_autofree char *size = g_format_size(model->bytes);
    g_autofree char *facts =
        g_markup_printf_escaped(_("%s\n%s, licence %s"), _(model->purpose), size, model->licence);
    AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", model->title, "subtitle", facts, NULL);
    self->buttons[index] = g_object_new(GTK_TYPE_BUTTON, "name", model->id, "valign", GTK_ALIGN_CENTER,
                                        "tooltip-text", model->title, NULL);
    g_signal_connect_swapped(self->buttons[index], "clicked", G_CALLBACK(download), self);
    adw_action_row_add_suffix(row, GTK_WIDGET(self->buttons[index]));
    adw_preferences_group_add(self->models, GTK_WIDGET(row));
}

void rv_models_window_present(GtkWindow *parent, RvDocument *document)
{
    RvModelsWindow *self =
        g_object_new(RV_TYPE_MODELS_WINDOW, "transient-for", parent, "destroy-with-parent", TRUE, NULL);
    self->document = document;
    gtk_window_present(GTK_WINDOW(self));
}

static void rv_models_window_class_init(RvModelsWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    g_type_ensure(RV_TYPE_JOB_BAR);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("dialogs/models-window"));
    gtk_widget_class_bind_template_child(widget, RvModelsWindow, models);
    gtk_widget_class_bind_template_child(widget, RvModelsWindow, folder);
    gtk_widget_class_bind_template_child(widget, RvModelsWindow, job_bar);
    gtk_widget_class_bind_template_callback(widget, ask_for_file);
    gtk_widget_class_bind_template_callback(widget, ask_for_folder);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void rv_models_window_init(RvModelsWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    for (int i = 0; i < RV_N_MODELS; i++)
        add_row(self, i);
    update(self);
}
