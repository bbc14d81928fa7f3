/* Runs one job at a time and shows its progress, a way to stop it, and how it ended. Hidden while it has
 * nothing to say. Its job is stopped when its window closes.
 *
 * Signal: "busy" when a job starts and when it ends. */
#pragma once

#include "rv-job.h"

#define RV_TYPE_JOB_BAR (rv_job_bar_get_type())
G_DECLARE_FINAL_TYPE(RvJobBar, rv_job_bar, RV, JOB_BAR, GtkBox)

/* @job's finished function gets @owner, after any error has been shown. Its progressed is not used. */
void rv_job_bar_start(RvJobBar *self, const RvJob *job, gpointer owner, gpointer data);
gboolean rv_job_bar_is_busy(RvJobBar *self);

/* NULL hides the bar. */
void rv_job_bar_say(RvJobBar *self, const char *text, gboolean is_error);
