#include "rv-job.h"

#include "rv-widgets.h"

enum { REPORT_MS = 100 };

typedef struct {
    const RvJob *job;
    GWeakRef widget;
    gpointer data;
    guint reporter;
    GMutex lock; /* Guards the last report. */
    char *activity;
    double fraction;
} Running;

static void note_progress(const char *activity, double fraction, gpointer data)
{
    Running *running = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&running->lock);
    g_free(running->activity);
    running->activity = g_strdup(activity);
    running->fraction = fraction;
}

static GtkWidget *living_widget(Running *running)
{
    g_autoptr(GtkWidget) widget = g_weak_ref_get(&running->widget);
    return widget && rv_is_in_living_window(widget) ? g_steal_pointer(&widget) : NULL;
}

static gboolean show_progress(gpointer data)
{
    Running *running = data;
    g_autoptr(GtkWidget) widget = living_widget(running);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&running->lock);
    if (widget && running->activity && running->job->progressed)
        running->job->progressed(widget, running->activity, running->fraction);
    return G_SOURCE_CONTINUE;
}

static void work(GTask *task, gpointer unused G_GNUC_UNUSED, gpointer data, GCancellable *cancellable)
{
    Running *running = data;
    GError *error = NULL;
    g_cancellable_push_current(cancellable);
    const gboolean done = running->job->run(running->data, &(RvProgress){note_progress, running}, &error);
    g_cancellable_pop_current(cancellable);
    if (done)
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void finish(GObject *unused G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    Running *running = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(GtkWidget) widget = living_widget(running);
    g_task_propagate_boolean(G_TASK(result), &error);
    if (widget)
        running->job->finished(widget, running->data, error);
    else if (error && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        g_printerr("relievo: %s\n", error->message);
    if (running->job->free_data)
        running->job->free_data(running->data);
    g_source_remove(running->reporter);
    g_weak_ref_clear(&running->widget);
    g_mutex_clear(&running->lock);
    g_free(running->activity);
    g_free(running);
    g_application_release(g_application_get_default());
}

void rv_job_start(const RvJob *job, gpointer widget, gpointer data, GCancellable *cancellable)
{
    Running *running = g_new(Running, 1);
    *running =
        (Running){.job = job, .data = data, .reporter = g_timeout_add(REPORT_MS, show_progress, running)};
    g_weak_ref_init(&running->widget, widget);
    g_mutex_init(&running->lock);
    g_application_hold(g_application_get_default());
    g_autoptr(GCancellable) own = cancellable ? g_object_ref(cancellable) : g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(NULL, own, finish, running);
    g_task_set_task_data(task, running, NULL);
    g_task_run_in_thread(task, work);
}
