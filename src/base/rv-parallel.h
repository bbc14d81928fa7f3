/* Rows in parallel. */
#pragma once

#include <glib.h>

typedef void (*RvRowFunc)(const void *job, int row);

/* Calls @function once for each row, in no set order, and returns when all are done. A row may write only
 * its own output, so results do not depend on the number of threads. Once the calling thread's current
 * GCancellable fires, the remaining rows are skipped: the output is then fit only to be dropped, and one that
 * did not start zeroed must be cleared. */
void rv_parallel_rows(int rows, RvRowFunc function, const void *job);

/* 0 means one thread for each processor, which is the default. */
void rv_parallel_set_threads(int threads);
int rv_parallel_threads(void);

/* Counts the calling thread among those that have work of their own, or with @change -1 no longer. Calls
 * nest. Rows are shared only with the processors that those leave free. */
void rv_parallel_count_busy(int change);

/* Waits for @condition, or for a moment, and leaves its processor to others meanwhile. FALSE, without
 * waiting, once the calling thread is cancelled. */
gboolean rv_wait_unless_cancelled(GCond *condition, GMutex *lock, GError **error);
