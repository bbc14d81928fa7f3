#include "rv-parallel.h"

#include "rv-error.h"
#include "rv-timings.h"

#include <gio/gio.h>

/* Waking a helper costs more than a shorter job gains from it. */
enum { LEAST_SHARED_MICROSECONDS = 400, FEWEST_TIMED_CHUNKS = 8 };

typedef struct {
    RvRowFunc function;
    const void *job;
    GCancellable *cancellable;
    RvTiming *timing;
    int rows, chunk;
    int next_row, finished_rows; /* Atomic. */
    GMutex lock;
    GCond all_finished;
} Batch;

static int chosen_threads, busy_threads;
static _Thread_local int own_work;

void rv_parallel_count_busy(int change)
{
    const int was_busy = own_work > 0;
    own_work += change;
    g_atomic_int_add(&busy_threads, (own_work > 0) - was_busy);
}

gboolean rv_wait_unless_cancelled(GCond *condition, GMutex *lock, GError **error)
{
    if (!rv_check_not_cancelled(error))
        return FALSE;
    const int work = own_work;
    rv_parallel_count_busy(-work);
    g_cond_wait_until(condition, lock, g_get_monotonic_time() + 20 * G_TIME_SPAN_MILLISECOND);
    rv_parallel_count_busy(work);
    return TRUE;
}

void rv_parallel_set_threads(int threads)
{
    g_atomic_int_set(&chosen_threads, threads);
}

int rv_parallel_threads(void)
{
    const int threads = g_atomic_int_get(&chosen_threads);
    static gsize processors;
    /* Asking reads a file each time. */
    if (g_once_init_enter(&processors))
        g_once_init_leave(&processors, g_get_num_processors());
    return threads > 0 ? threads : (int)processors;
}

static void clear_batch(gpointer data)
{
    Batch *batch = data;
    g_mutex_clear(&batch->lock);
    g_cond_clear(&batch->all_finished);
}

/* FALSE if none was left. */
static gboolean take_chunk(Batch *batch)
{
    const int first = g_atomic_int_add(&batch->next_row, batch->chunk);
    const int end = MIN(first + batch->chunk, batch->rows);
    if (first >= end)
        return FALSE;
    for (int row = first; row < end && !g_cancellable_is_cancelled(batch->cancellable); row++)
        batch->function(batch->job, row);
    g_atomic_int_add(&batch->finished_rows, end - first);
    return TRUE;
}

/* Where there are many chunks, the first tells how long the rest will take. */
static gboolean is_worth_sharing(Batch *batch)
{
    const int chunks = batch->rows / batch->chunk;
    if (chunks < FEWEST_TIMED_CHUNKS)
        return TRUE;
    const gint64 start = g_get_monotonic_time();
    take_chunk(batch);
    return (g_get_monotonic_time() - start) * chunks > LEAST_SHARED_MICROSECONDS;
}

static void take_rows(Batch *batch)
{
    while (take_chunk(batch))
        continue;
    g_mutex_lock(&batch->lock);
    g_cond_signal(&batch->all_finished);
    g_mutex_unlock(&batch->lock);
}

/* A helper may start after its batch has ended, which is why batches are counted references. */
static void help(gpointer batch, gpointer unused G_GNUC_UNUSED)
{
    g_auto(RvTimer) timer = rv_timer_join(((const Batch *)batch)->timing);
    take_rows(batch);
    g_atomic_rc_box_release_full(batch, clear_batch);
}

static gpointer new_pool(gpointer unused G_GNUC_UNUSED)
{
    return g_thread_pool_new(help, NULL, (int)MAX(g_get_num_processors(), 4), TRUE, NULL);
}

void rv_parallel_rows(int rows, RvRowFunc function, const void *job)
{
    static GOnce pool = G_ONCE_INIT;

    /* Read once: the macros evaluate their arguments twice, and other threads change this meanwhile. */
    const int busy = g_atomic_int_get(&busy_threads), spare = rv_parallel_threads() - MAX(busy - 1, 0);
    const int threads = MAX(1, MIN(spare, rows));
    Batch *batch = g_atomic_rc_box_new0(Batch);
    *batch = (Batch){.function = function,
                     .job = job,
                     .cancellable = g_cancellable_get_current(),
                     .timing = rv_timing_current(),
                     .rows = rows,
                     .chunk = MAX(1, rows / (threads * 16))};
    g_mutex_init(&batch->lock);
    g_cond_init(&batch->all_finished);

    const int helpers = threads > 1 && is_worth_sharing(batch) ? threads - 1 : 0;
    for (int i = 0; i < helpers; i++)
        g_thread_pool_push(g_once(&pool, new_pool, NULL), g_atomic_rc_box_acquire(batch), NULL);
    take_rows(batch);

    /* The last rows are usually done sooner than a sleeping thread could be woken. */
    for (const gint64 limit = g_get_monotonic_time() + 100;
         g_atomic_int_get(&batch->finished_rows) < rows && g_get_monotonic_time() < limit;)
        continue;
    g_mutex_lock(&batch->lock);
    while (g_atomic_int_get(&batch->finished_rows) < rows)
        g_cond_wait(&batch->all_finished, &batch->lock);
    g_mutex_unlock(&batch->lock);
    g_atomic_rc_box_release_full(batch, clear_batch);
}
