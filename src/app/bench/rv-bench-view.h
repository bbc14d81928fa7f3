/* A bench that has been run: its pictures from the worst to the best, the chosen one's panes, and the set's
 * scores. */
#pragma once

#include "rv-bench-panes.h"

#include <gtk/gtk.h>

#define RV_TYPE_BENCH_VIEW (rv_bench_view_get_type())
G_DECLARE_FINAL_TYPE(RvBenchView, rv_bench_view, RV, BENCH_VIEW, GtkBox)

/* With @is_update, it has the rows of the one that is shown, and the user's choices stay. */
void rv_bench_view_show(RvBenchView *self, const RvBench *bench, gboolean is_update);
/* NULL before the first. */
const RvBench *rv_bench_view_get_bench(RvBenchView *self);
/* FALSE if no picture is chosen. The rows are filled in even so. */
gboolean rv_bench_view_get_choice(RvBenchView *self, RvBenchChoice *choice);
void rv_bench_view_step(RvBenchView *self, int steps);
