/* Scores models and methods on folders with true depth, and follows those folders as they change. */
#pragma once

#include "rv-view-state.h"

#include <adwaita.h>

#define RV_TYPE_BENCH_WINDOW (rv_bench_window_get_type())
G_DECLARE_FINAL_TYPE(RvBenchWindow, rv_bench_window, RV, BENCH_WINDOW, AdwWindow)

/* It takes its settings from the document of @view, and opens pictures there. It closes with @owner. */
void rv_bench_window_present(GtkWindow *owner, RvViewState *view);
