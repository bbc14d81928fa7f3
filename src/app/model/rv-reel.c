#include "rv-reel.h"

#include "rv-disk-cache.h"

/* In frames at the course's speed. A slider shows only in frames that have not been begun, so few are held.
 */
enum { FRAMES_AHEAD = 6, SCOUTED_AHEAD = 40 };
/* Enough for the frames that are being made, and the key frames of a draft. */
enum { OWN_CACHE_BYTES = 80 << 20 };

typedef struct {
    gint64 step;
    RvLiveFrame *live;
} Made;

struct RvReel {
    RvCache *cache, *own_cache;
    RvSource *source;
    RvCourse course;
    GCancellable *cancellable;
    GPtrArray *threads;
    int running; /* Atomic. */

    GMutex lock; /* Guards the rest. */
    GCond moved;
    RvLiveOrder order;
    GArray *made;
    double position;
    double lead;                                /* About how many seconds a frame takes. */
    gint64 due, shown, next_made, next_scouted; /* Steps. */
    int being_made;
};

typedef struct {
    gint64 step;
    int frame;
    RvLiveOrder order; /* With settings of its own. */
} Task;

static void clear_order(RvLiveOrder *order)
{
    rv_settings_free((RvSettings *)order->settings);
}

static RvLiveOrder copy_order(const RvLiveOrder *order)
{
    RvLiveOrder copy = *order;
    copy.settings = rv_settings_copy(order->settings);
    return copy;
}

/* FALSE when there is nothing left to do. */
static gboolean take_task(RvReel *reel, gboolean is_scout, Task *task)
{
    const int speed = ABS(reel->course.speed);
    gint64 *next = is_scout ? &reel->next_scouted : &reel->next_made;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reel->lock);
    while (rv_check_not_cancelled(NULL) &&
           *next > reel->due + speed * (is_scout ? SCOUTED_AHEAD : FRAMES_AHEAD))
        g_cond_wait(&reel->moved, &reel->lock);
    const gint64 reachable =
        reel->position > 0 ? rv_course_step(&reel->course, reel->position + reel->lead) : 0;
    task->step = MAX(*next, reachable);
    task->frame = rv_course_frame(&reel->course, task->step);
    *next = task->step + (is_scout ? 1 : speed);
    if (task->frame < 0 || !rv_check_not_cancelled(NULL))
        return FALSE;
    task->order = copy_order(&reel->order);
    reel->being_made += !is_scout;
    return TRUE;
}

static void make_frame(RvReel *reel, const Task *task)
{
    const gint64 start = g_get_monotonic_time();
    const Made made = {task->step, rv_live_frame_make(reel->cache, reel->source, &task->order, task->frame)};
    const double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reel->lock);
    /* One slow frame must not make the next ones be passed over. */
    reel->lead = fmin(seconds, 2 * reel->lead + 0.01);
    reel->being_made--;
    g_array_append_val(reel->made, made);
}

static void work(RvReel *reel, gboolean is_scout)
{
    g_cancellable_push_current(reel->cancellable);
    for (Task task; take_task(reel, is_scout, &task); clear_order(&task.order)) {
        if (is_scout)
            rv_live_frame_scout(reel->cache, reel->source, &task.order, task.frame);
        else
            make_frame(reel, &task);
    }
    g_cancellable_pop_current(reel->cancellable);
    g_atomic_int_add(&reel->running, -1);
}

static gpointer make_frames(gpointer reel)
{
    work(reel, FALSE);
    return NULL;
}

static gpointer scout(gpointer reel)
{
    work(reel, TRUE);
    return NULL;
}

static void clear_made(gpointer made)
{
    g_clear_pointer(&((Made *)made)->live, rv_live_frame_free);
}

RvReel *rv_reel_new(RvCache *cache, const RvCourse *course, const RvLiveOrder *order)
{
    const int makers = MIN(rv_count_frames_at_once(), FRAMES_AHEAD / 2);
    RvReel *reel = g_new(RvReel, 1);
    *reel = (RvReel){.cache = cache,
                     .source = rv_source_ref(course->source),
                     .course = *course,
                     .cancellable = g_cancellable_new(),
                     .threads = g_ptr_array_new(),
                     .running = makers + 1,
                     .order = copy_order(order),
                     .made = g_array_new(FALSE, FALSE, sizeof(Made)),
                     .shown = -1};
    g_array_set_clear_func(reel->made, clear_made);
    if (rv_disk_cache_is_on())
        rv_pipeline_use_disk(reel->cache = reel->own_cache = rv_cache_new(OWN_CACHE_BYTES));
    g_mutex_init(&reel->lock);
    g_cond_init(&reel->moved);
    for (int i = 0; i <= makers; i++)
        g_ptr_array_add(reel->threads, g_thread_new("relievo-reel", i < makers ? make_frames : scout, reel));
    return reel;
}

void rv_reel_stop(RvReel *reel)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reel->lock);
    g_cancellable_cancel(reel->cancellable);
    g_cond_broadcast(&reel->moved);
}

gboolean rv_reel_has_ended(RvReel *reel)
{
    return g_atomic_int_get(&reel->running) == 0;
}

void rv_reel_free(RvReel *reel)
{
    rv_reel_stop(reel);
    for (guint i = 0; i < reel->threads->len; i++)
        g_thread_join(reel->threads->pdata[i]);
    g_ptr_array_unref(reel->threads);
    g_array_unref(reel->made);
    clear_order(&reel->order);
    rv_source_unref(reel->source);
    g_clear_pointer(&reel->own_cache, rv_cache_free);
    g_object_unref(reel->cancellable);
    g_mutex_clear(&reel->lock);
    g_cond_clear(&reel->moved);
    g_free(reel);
}

void rv_reel_set_order(RvReel *reel, const RvLiveOrder *order)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reel->lock);
    clear_order(&reel->order);
    reel->order = copy_order(order);
}

gboolean rv_reel_is_primed(RvReel *reel)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reel->lock);
    const gboolean is_full = reel->next_made > ABS(reel->course.speed) * FRAMES_AHEAD ||
                             rv_course_frame(&reel->course, reel->next_made) < 0;
    return is_full && reel->being_made == 0;
}

RvLiveFrame *rv_reel_take(RvReel *reel, double position)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reel->lock);
    const gint64 due = rv_course_step(&reel->course, position);
    if (due != reel->due)
        g_cond_broadcast(&reel->moved);
    reel->position = position;
    reel->due = due;
    RvLiveFrame *latest = NULL;
    for (guint i = reel->made->len; i-- > 0;) {
        Made *made = &g_array_index(reel->made, Made, i);
        if (made->step > due)
            continue;
        if (made->step > reel->shown) {
            g_clear_pointer(&latest, rv_live_frame_free);
            latest = g_steal_pointer(&made->live);
            reel->shown = made->step;
        }
        g_array_remove_index_fast(reel->made, i);
    }
    return latest;
}
