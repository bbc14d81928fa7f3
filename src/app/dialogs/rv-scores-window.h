/* A folder with true depth, as a table of its pictures' measures under the present settings. */
#pragma once

#include "rv-view-state.h"

#include <adwaita.h>

#define RV_TYPE_SCORES_WINDOW (rv_scores_window_get_type())
G_DECLARE_FINAL_TYPE(RvScoresWindow, rv_scores_window, RV, SCORES_WINDOW, AdwWindow)

/* Asks for the folder and what its maps hold. A click on a row opens that picture in @parent. */
void rv_scores_window_ask(GtkWindow *parent, RvViewState *view);
/* The same once both are known. @holds is "distance" or "nearness". */
RvScoresWindow *rv_scores_window_present(GtkWindow *parent, RvViewState *view, const char *folder,
                                         const char *holds);
