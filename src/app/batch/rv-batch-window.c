#include "rv-batch-window.h"

#include "rv-batch-job.h"
#include "rv-choice-row.h"
#include "rv-estimator.h"
#include "rv-job.h"
#include "rv-preferences.h"
#include "rv-questions.h"
#include "rv-widgets.h"

struct _RvBatchWindow {
    AdwWindow parent;
    AdwWindowTitle *heading;
    AdwComboRow *purpose;
    AdwActionRow *destination;
    GtkSwitch *swap;
    GtkWidget *choices, *discard, *warning;
    GtkButton *go;
    GtkProgressBar *progress;
    GtkLabel *outcome;
    RvBatchList *list;

    RvBatchState *state;
    RvListing *listing;        /* NULL while it is being made. */
    const RvBatchJob *job;     /* NULL unless it runs. */
    GCancellable *cancellable; /* Of the one or the other. */
    RvEstimator estimator;
};

G_DEFINE_FINAL_TYPE(RvBatchWindow, rv_batch_window, ADW_TYPE_WINDOW)

static gboolean is_paused(const RvBatchWindow *self)
{
    return !self->job && self->state->lock >= 0;
}

static void update(RvBatchWindow *self)
{
    const gboolean is_ready =
        self->listing && self->listing->items->len > 0 && *rv_choice_row_get(self->purpose);
    const char *start = is_paused(self) ? _("_Resume") : _("_Convert");
    gtk_button_set_label(self->go, self->job ? _("_Pause") : start);
    gtk_widget_set_sensitive(GTK_WIDGET(self->go),
                             is_ready && !g_cancellable_is_cancelled(self->cancellable));
    gtk_widget_set_visible(self->choices, !self->job);
    gtk_widget_set_visible(self->discard, is_paused(self));
    gtk_widget_set_visible(GTK_WIDGET(self->progress), self->job != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->outcome), !self->job);
}

static GCancellable *renew_cancellable(RvBatchWindow *self)
{
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    self->cancellable = g_cancellable_new();
    return self->cancellable;
}

/* All inputs lie in it. */
static char *folder_of(const RvBatchState *state)
{
    return state->inputs[1] ? g_path_get_dirname(state->inputs[0]) : g_strdup(state->inputs[0]);
}

typedef struct {
    GStrv inputs;
    char *destination;
    RvListing *listing;
} Search;

static gboolean search(gpointer data, const RvProgress *progress G_GNUC_UNUSED, GError **error)
{
    Search *self = data;
    self->listing =
        rv_listing_new((const char *const *)self->inputs, (const char *const[]){self->destination, NULL});
    return rv_check_not_cancelled(error);
}

static void free_search(gpointer data)
{
    Search *self = data;
    g_strfreev(self->inputs);
    g_free(self->destination);
    g_clear_pointer(&self->listing, rv_listing_unref);
    g_free(self);
}

static void take_listing(gpointer window, gpointer data, const GError *error)
{
    RvBatchWindow *self = window;
    if (error)
        return;
    self->listing = g_steal_pointer(&((Search *)data)->listing);
    guint videos = 0;
    for (guint i = 0; i < self->listing->items->len; i++)
        videos += rv_listing_item(self->listing, i)->is_video;
    g_autofree char *counts =
        g_strdup_printf(_("Photos: %u. Videos: %u. Skipped: %u."), self->listing->items->len - videos, videos,
                        self->listing->skipped->len);
    g_autofree char *folder = folder_of(self->state);
    g_autofree char *text =
        g_strjoin(" ", counts, is_paused(self) ? _("This batch is not finished yet.") : NULL, NULL);
    gtk_label_set_text(self->outcome, text);
    rv_batch_list_show(self->list, self->listing, folder);
    update(self);
}

/* The destination is no input, wherever it lies. */
static void list_inputs(RvBatchWindow *self)
{
    static const RvJob job = {.run = search, .finished = take_listing, .free_data = free_search};
    const Search model = {g_strdupv(self->state->inputs), g_strdup(self->state->destination)};
    g_autofree char *shown = g_filename_display_name(self->state->destination);
    g_autofree char *markup = g_markup_escape_text(shown, -1);
    adw_action_row_set_subtitle(self->destination, markup);
    g_clear_pointer(&self->listing, rv_listing_unref);
    gtk_label_set_text(self->outcome, _("Looking for photos and videos…"));
    rv_job_start(&job, self, g_memdup2(&model, sizeof model), renew_cancellable(self));
    update(self);
}

static void use_destination(gpointer window, const char *folder)
{
    RvBatchWindow *self = window;
    g_free(self->state->destination);
    self->state->destination = g_strdup(folder);
    list_inputs(self);
}

static void ask_for_destination(RvBatchWindow *self)
{
    rv_suggest_folder(rv_choose_file(self, _("Folder for the Results"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                                     RV_REPLY(use_destination, self)),
                      self->state->destination);
}

static void show_progress(gpointer window, const char *activity, double fraction)
{
    RvBatchWindow *self = window;
    g_autofree char *text = rv_estimator_describe(&self->estimator, activity, fraction);
    gtk_progress_bar_set_text(self->progress, text);
    gtk_progress_bar_set_fraction(self->progress, fraction);
    rv_batch_job_show(self->job, self->list);
}

static void finish(gpointer window, gpointer data, const GError *error)
{
    RvBatchWindow *self = window;
    const RvBatchJob *job = data;
    g_autofree char *counts = rv_batch_describe(&job->counts);
    self->job = NULL;
    renew_cancellable(self);
    rv_batch_job_show(job, self->list);
    gtk_label_set_text(self->outcome, error ? _("Paused. It can be resumed after a restart too.") : counts);
    if (!error) {
        rv_batch_state_forget(self->state);
        rv_long_work_notify(&job->long_work, window, _("The Folder Is Converted"), counts);
    }
    update(self);
}

static void start(RvBatchWindow *self)
{
    static const RvJob kind = {.run = rv_batch_job_run,
                               .progressed = show_progress,
                               .finished = finish,
                               .free_data = rv_batch_job_free};
    RvBatchState *state = self->state;
    g_free(state->purpose);
    state->purpose = g_strdup(rv_choice_row_get(self->purpose));
    rv_settings_set_number(state->settings, rv_parameters()->stereo.swap, gtk_switch_get_active(self->swap));
    g_autoptr(GError) error = NULL;
    if (!rv_batch_state_keep(state, &error)) {
        rv_show_error(self, error->message);
        return;
    }
    if (rv_audience_find(state->purpose, NULL))
        rv_remember_audience(state->purpose, gtk_switch_get_active(self->swap));
    RvBatchJob *job = rv_batch_job_new(state, self->listing);
    self->job = job;
    self->estimator = (RvEstimator){0};
    rv_job_start(&kind, self, job, renew_cancellable(self));
}

static void start_or_pause(RvBatchWindow *self)
{
    if (self->job)
        g_cancellable_cancel(self->cancellable);
    else
        start(self);
    update(self);
}

static void discard(RvBatchWindow *self)
{
    rv_batch_state_forget(self->state);
    gtk_window_close(GTK_WINDOW(self));
}

/* One screen's swapped eyes would be wrong on another. */
static void choose_purpose(RvBatchWindow *self)
{
    gtk_switch_set_active(self->swap, FALSE);
    update(self);
}

static void list_purposes(RvBatchWindow *self)
{
    const RvBatchState *state = self->state;
    g_autoptr(GArray) choices = rv_choices_new();
    if (!*state->purpose)
        rv_choices_add(choices, "", _("Choose…"));
    for (const RvAudience *audience = rv_audiences; audience->id; audience++)
        rv_choices_add(choices, audience->id, _(audience->title));
    g_autofree char *own =
        g_strdup_printf(_("As in the main window: %s"), _(rv_format_chosen(state->settings)->title));
    rv_choices_add(choices, RV_PURPOSE_OWN_FORMAT, own);
    rv_choices_add(choices, RV_PURPOSE_DEPTH, _("Depth maps"));
    rv_choice_row_fill(self->purpose, choices, state->purpose);
    gtk_switch_set_active(self->swap, rv_settings_number(state->settings, rv_parameters()->stereo.swap) != 0);
}

/* The batch goes on without a model, and would fill a whole folder with poor depth. */
static void warn_of_missing(RvBatchWindow *self)
{
    g_autoptr(RvPicture) picture = rv_picture_new_white(64, 64);
    g_autoptr(RvSource) source = rv_source_new_for_picture(picture);
    g_autoptr(RvPlan) plan = rv_plan_new(self->state->settings, source, 0);
    const GError *missing = rv_plan_add(plan, rv_layers()->depth, RV_FULL_SIZE)->missing;
    gtk_widget_set_visible(self->warning, missing != NULL);
}

/* Takes @state. */
static void present(GtkApplication *application, RvBatchState *state)
{
    RvBatchWindow *self = g_object_new(RV_TYPE_BATCH_WINDOW, "application", application, NULL);
    g_autofree char *folder = folder_of(state);
    g_autofree char *name = g_filename_display_basename(folder);
    self->state = state;
    adw_window_title_set_subtitle(self->heading, name);
    list_purposes(self);
    warn_of_missing(self);
    list_inputs(self);
    gtk_window_present(GTK_WINDOW(self));
}

void rv_batch_window_present(GtkApplication *application, const char *const *inputs, RvDocument *document)
{
    RvBatchState *state =
        rv_batch_state_new(inputs, rv_document_get_method(document), rv_document_get_settings(document));
    gboolean was_swapped;
    g_free(state->purpose);
    state->purpose = rv_recall_audience(&was_swapped);
    if (*state->purpose)
        rv_settings_set_number(state->settings, rv_parameters()->stereo.swap, was_swapped);
    present(application, state);
}

void rv_batch_windows_restore(GtkApplication *application)
{
    g_autoptr(GPtrArray) states = rv_batch_states_find();
    for (guint i = 0; i < states->len; i++)
        present(application, states->pdata[i]);
}

/* Here and not on disposal, which waits for whatever still holds the window. */
static void unrealize(GtkWidget *widget)
{
    g_cancellable_cancel(RV_BATCH_WINDOW(widget)->cancellable);
    GTK_WIDGET_CLASS(rv_batch_window_parent_class)->unrealize(widget);
}

static void finalize(GObject *object)
{
    RvBatchWindow *self = RV_BATCH_WINDOW(object);
    g_clear_object(&self->cancellable);
    g_clear_pointer(&self->listing, rv_listing_unref);
    rv_batch_state_unref(self->state);
    G_OBJECT_CLASS(rv_batch_window_parent_class)->finalize(object);
}

static void rv_batch_window_class_init(RvBatchWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    widget->unrealize = unrealize;
    g_type_ensure(RV_TYPE_BATCH_LIST);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("batch/batch-window"));
    gtk_widget_class_bind_template_child(widget, RvBatchWindow, heading);
    gtk_widget_class_bind_template_child(widget, RvBatchWindow, purpose);
    gtk_widget_class_bind_template_child(widget, RvBatchWindow, destination);
    gtk_widget_class_bind_template_child(widget, RvBatchWindow, swap);
    gtk_widget_class_bind_template_child(widget, RvBatchWindow, choices);
    gtk_widget_class_bind_template_child(widget, RvBatchWindow, discard);
    gtk_widget_class_bind_template_child(widget, RvBatchWindow, warning);
    gtk_widget_class_bind_template_child(widget, RvBatchWindow, go);
    gtk_widget_class_bind_template_child(widget, RvBatchWindow, progress);
    gtk_widget_class_bind_template_child(widget, RvBatchWindow, outcome);
    gtk_widget_class_bind_template_child(widget, RvBatchWindow, list);
    gtk_widget_class_bind_template_callback(widget, choose_purpose);
    gtk_widget_class_bind_template_callback(widget, ask_for_destination);
    gtk_widget_class_bind_template_callback(widget, start_or_pause);
    gtk_widget_class_bind_template_callback(widget, discard);
}

static void rv_batch_window_init(RvBatchWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
