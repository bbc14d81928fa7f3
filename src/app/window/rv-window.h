/* The main window. It only connects its parts. */
#pragma once

#include "rv-job-bar.h"
#include "rv-viewer.h"

#include <adwaita.h>

#define RV_TYPE_WINDOW (rv_window_get_type())
G_DECLARE_FINAL_TYPE(RvWindow, rv_window, RV, WINDOW, AdwApplicationWindow)

RvDocument *rv_window_get_document(RvWindow *self);
RvPreview *rv_window_get_preview(RvWindow *self);
RvViewer *rv_window_get_viewer(RvWindow *self);
RvJobBar *rv_window_get_job_bar(RvWindow *self);
/* Any other part that the window binds, by its id in window.ui. */
gpointer rv_window_get_part(RvWindow *self, const char *id);

/* Unfolds the stages and shows the layer of that name. */
void rv_window_inspect(RvWindow *self, const char *layer);
void rv_window_show_error(RvWindow *self, const char *message);
