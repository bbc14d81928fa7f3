#include "rv-job-bar.h"

#include "rv-estimator.h"
#include "rv-widgets.h"

static guint busy_signal;

struct _RvJobBar {
    GtkBox parent;
    GtkWidget *running;
    GtkProgressBar *progress;
    GtkLabel *outcome;
    GCancellable *cancellable;
    RvEstimator estimator;
};

G_DEFINE_FINAL_TYPE(RvJobBar, rv_job_bar, GTK_TYPE_BOX)

typedef struct {
    const RvJob *job;
    gpointer owner, data;
} Wrapped;

void rv_job_bar_say(RvJobBar *self, const char *text, gboolean is_error)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    gtk_label_set_text(self->outcome, valid);
    gtk_widget_set_css_classes(GTK_WIDGET(self->outcome), (const char *[]){is_error ? "error" : NULL, NULL});
    gtk_widget_set_visible(self->running, self->cancellable != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self), text || self->cancellable);
}

static gboolean run(gpointer data, const RvProgress *progress, GError **error)
{
    const Wrapped *wrapped = data;
    return wrapped->job->run(wrapped->data, progress, error);
}

static void progressed(gpointer widget, const char *activity, double fraction)
{
    RvJobBar *self = widget;
    g_autofree char *text = rv_estimator_describe(&self->estimator, activity, fraction);
    gtk_progress_bar_set_text(self->progress, text);
    gtk_progress_bar_set_fraction(self->progress, fraction);
}

static void finished(gpointer widget, gpointer data, const GError *error)
{
    RvJobBar *self = widget;
    const Wrapped *wrapped = data;
    g_clear_object(&self->cancellable);
    rv_job_bar_say(self,
                   error && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED) ? error->message : NULL,
                   TRUE);
    g_signal_emit(self, busy_signal, 0);
    wrapped->job->finished(wrapped->owner, wrapped->data, error);
}

static void free_wrapped(gpointer data)
{
    Wrapped *wrapped = data;
    if (wrapped->job->free_data)
        wrapped->job->free_data(wrapped->data);
    g_free(wrapped);
}

void rv_job_bar_start(RvJobBar *self, const RvJob *job, gpointer owner, gpointer data)
{
    static const RvJob wrapper = {
        .run = run, .progressed = progressed, .finished = finished, .free_data = free_wrapped};
    g_return_if_fail(!self->cancellable);
    self->cancellable = g_cancellable_new();
    self->estimator = (RvEstimator){0};
    gtk_progress_bar_set_text(self->progress, _("Starting…"));
    gtk_progress_bar_set_fraction(self->progress, 0);
    rv_job_bar_say(self, NULL, FALSE);
    g_signal_emit(self, busy_signal, 0);
    rv_job_start(&wrapper, self, g_memdup2(&(Wrapped){job, owner, data}, sizeof(Wrapped)), self->cancellable);
}

gboolean rv_job_bar_is_busy(RvJobBar *self)
{
    return self->cancellable != NULL;
}

static void dismiss(RvJobBar *self)
{
    rv_job_bar_say(self, NULL, FALSE);
}

static void stop(RvJobBar *self)
{
    g_cancellable_cancel(self->cancellable);
}

static void dispose(GObject *object)
{
    stop(RV_JOB_BAR(object));
    g_clear_object(&RV_JOB_BAR(object)->cancellable);
    G_OBJECT_CLASS(rv_job_bar_parent_class)->dispose(object);
}

static void rv_job_bar_class_init(RvJobBarClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    busy_signal = rv_signal_new(class, "busy", FALSE);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("widgets/job-bar"));
    gtk_widget_class_bind_template_child(widget, RvJobBar, running);
    gtk_widget_class_bind_template_child(widget, RvJobBar, progress);
    gtk_widget_class_bind_template_child(widget, RvJobBar, outcome);
    gtk_widget_class_bind_template_callback(widget, stop);
    gtk_widget_class_bind_template_callback(widget, dismiss);
}

static void rv_job_bar_init(RvJobBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
