#include "rv-timings.h"

#include <time.h>

static int is_on;
static GMutex lock;
static GHashTable *timings; /* By name. */

static _Thread_local RvTiming *current;
static _Thread_local gint64 current_since;

void rv_timings_turn_on(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!timings)
        timings = g_hash_table_new(g_str_hash, g_str_equal);
    g_atomic_int_set(&is_on, TRUE);
}

static void switch_to(RvTiming *timing)
{
    struct timespec clock;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &clock);
    const gint64 now = clock.tv_sec * G_GINT64_CONSTANT(1000000000) + clock.tv_nsec;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (current)
        current->nanoseconds += now - current_since;
    current = timing;
    current_since = now;
}

/* NULL while nothing is counted. */
static RvTiming *count(const char *name)
{
    if (!g_atomic_int_get(&is_on))
        return NULL;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    RvTiming *timing = g_hash_table_lookup(timings, name);
    if (!timing) {
        timing = g_memdup2(&(RvTiming){.name = name}, sizeof *timing);
        g_hash_table_insert(timings, (gpointer)name, timing);
    }
    timing->count++;
    return timing;
}

void rv_timings_count(const char *name)
{
    count(name);
}

RvTimer rv_timer_start(const char *name)
{
    return rv_timer_join(count(name));
}

RvTimer rv_timer_join(RvTiming *timing)
{
    const RvTimer timer = {.is_running = timing != NULL, .outer = current};
    if (timing)
        switch_to(timing);
    return timer;
}

void rv_timer_stop(RvTimer *timer)
{
    if (timer->is_running)
        switch_to(timer->outer);
    timer->is_running = FALSE;
}

RvTiming *rv_timing_current(void)
{
    return current;
}

static int compare_times(gconstpointer first, gconstpointer second)
{
    const RvTiming *a = first, *b = second;
    if (a->nanoseconds == b->nanoseconds)
        return g_strcmp0(a->name, b->name);
    return a->nanoseconds < b->nanoseconds ? 1 : -1;
}

GArray *rv_timings_list(void)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(RvTiming));
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autoptr(GList) all = timings ? g_hash_table_get_values(timings) : NULL;
    for (const GList *link = all; link; link = link->next)
        g_array_append_vals(list, link->data, 1);
    g_array_sort(list, compare_times);
    return list;
}
