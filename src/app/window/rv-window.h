/* The main window. It only connects its parts, none of which knows it. */
#pragma once

#include "rv-viewer.h"

#include <adwaita.h>

#define RV_TYPE_WINDOW (rv_window_get_type())
G_DECLARE_FINAL_TYPE(RvWindow, rv_window, RV, WINDOW, AdwApplicationWindow)

/* These three live as long as the window. */
RvDocument *rv_window_get_document(RvWindow *self);
RvPreview *rv_window_get_preview(RvWindow *self);
RvViewer *rv_window_get_viewer(RvWindow *self);

/* A source, a project, a preset or a lesson. It asks about unsaved work. */
void rv_window_open(RvWindow *self, GFile *file);

/* Brings the recovery copy up to date, with what is being typed. FALSE if that fails. */
gboolean rv_window_keep_work(RvWindow *self);
