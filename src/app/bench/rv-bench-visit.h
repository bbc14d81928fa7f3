/* Opening one picture of a bench in the main window, with its truth and its model's map. */
#pragma once

#include "rv-bench-panes.h"
#include "rv-view-state.h"

#include <gtk/gtk.h>

void rv_bench_visit(GtkWindow *window, RvViewState *view, const RvBench *bench, RvBenchChoice choice);
