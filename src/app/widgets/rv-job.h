/* Work that runs in its own thread and reports to a widget. The application stays alive until it ends. */
#pragma once

#include "rv-error.h"

#include <gtk/gtk.h>

typedef struct {
    /* In the job's thread, with its cancellable current. */
    gboolean (*run)(gpointer data, const RvProgress *progress, GError **error);
    /* These two are called in the main thread, while the widget is still in a window. */
    void (*progressed)(gpointer widget, const char *activity, double fraction); /* Optional. */
    void (*finished)(gpointer widget, gpointer data, const GError *error);
    GDestroyNotify free_data;
} RvJob;

/* @job must outlive the work. @cancellable may be NULL. */
void rv_job_start(const RvJob *job, gpointer widget, gpointer data, GCancellable *cancellable);
