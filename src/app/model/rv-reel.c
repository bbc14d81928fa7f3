#include "rv-reel.h"

#include "rv-disk-cache.h"

/* In frames at the course's speed. A slider shows only in frames that have not been begun, so few are held.
 */
enum { FRAMES_AHEAD = 6, SCOUTED_AHEAD = 34 };
/* For what a frame's making leaves behind that no later frame reads. */
enum { OWN_CACHE_BYTES = 80 << 20 };

typedef struct {
    gint64 position;
    RvLiveFrame *live;
} Made;

/* A position of its stream is as many steps of the course as the speed says. */
struct RvReel {
    RvCache *own_cache;
    RvCourse course;
    RvStream *stream;
    gint64 shown;

    GMutex lock; /* Guards the rest. */
    RvLiveOrder order;
    GArray *made;
    double lead; /* About how many seconds a frame takes. */
};

static void clear_order(RvLiveOrder *order)
{
    rv_settings_free((RvSettings *)order->settings);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvLiveOrder, clear_order)

static RvLiveOrder copy_order(const RvLiveOrder *order)
{
    RvLiveOrder copy = *order;
    copy.settings = rv_settings_copy(order->settings);
    return copy;
}

static RvLiveOrder take_order(RvReel *reel)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reel->lock);
    return copy_order(&reel->order);
}

static int frame_at(gint64 position, gconstpointer data)
{
    const RvCourse *course = &((const RvReel *)data)->course;
    return rv_course_frame(course, position * ABS(course->speed));
}

static void make(RvVisit *visit, gint64 position, int frame, gpointer data)
{
    RvReel *reel = data;
    const gint64 start = g_get_monotonic_time();
    g_auto(RvLiveOrder) order = take_order(reel);
    const Made made = {position, rv_live_frame_make(visit, reel->course.source, &order, frame)};
    const double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reel->lock);
    /* One slow frame must not make the next ones be passed over. */
    reel->lead = fmin(seconds, 2 * reel->lead + 0.01);
    g_array_append_val(reel->made, made);
}

static void scout(RvVisit *visit, gint64 position G_GNUC_UNUSED, int frame, gpointer data)
{
    RvReel *reel = data;
    g_auto(RvLiveOrder) order = take_order(reel);
    for (int later = frame; later < MIN(frame + ABS(reel->course.speed), reel->course.last + 1); later++)
        rv_live_frame_scout(visit, reel->course.source, &order, later);
}

static void clear_made(gpointer made)
{
    g_clear_pointer(&((Made *)made)->live, rv_live_frame_free);
}

RvReel *rv_reel_new(RvCache *cache, const RvCourse *course, const RvLiveOrder *order)
{
    RvReel *reel = g_new(RvReel, 1);
    *reel = (RvReel){.course = *course,
                     .shown = -1,
                     .order = copy_order(order),
                     .made = g_array_new(FALSE, FALSE, sizeof(Made))};
    g_array_set_clear_func(reel->made, clear_made);
    g_mutex_init(&reel->lock);
    if (rv_disk_cache_is_on())
        rv_pipeline_use_disk(cache = reel->own_cache = rv_cache_new(OWN_CACHE_BYTES));
    const RvStreamJob job = {.source = (RvSource *)course->source,
                             .stride = course->speed,
                             .frame_at = frame_at,
                             .make = make,
                             .reach = FRAMES_AHEAD,
                             .scout = scout,
                             .scout_lead = SCOUTED_AHEAD * ABS(course->speed),
                             .data = reel};
    reel->stream = rv_stream_start(cache, rv_stream_budget(order->settings), &job);
    return reel;
}

void rv_reel_stop(RvReel *reel)
{
    rv_stream_stop(reel->stream);
}

gboolean rv_reel_has_ended(RvReel *reel)
{
    return rv_stream_has_ended(reel->stream);
}

void rv_reel_free(RvReel *reel)
{
    rv_stream_free(reel->stream);
    g_array_unref(reel->made);
    clear_order(&reel->order);
    g_clear_pointer(&reel->own_cache, rv_cache_free);
    g_mutex_clear(&reel->lock);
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
    return rv_stream_is_full(reel->stream);
}

static gint64 position_at(const RvReel *reel, double seconds)
{
    return rv_course_step(&reel->course, seconds) / ABS(reel->course.speed);
}

static gboolean is_made(const RvReel *reel, gint64 position)
{
    for (guint i = 0; i < reel->made->len; i++)
        if (g_array_index(reel->made, Made, i).position == position)
            return TRUE;
    return FALSE;
}

RvLiveFrame *rv_reel_take(RvReel *reel, double seconds)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reel->lock);
    const gint64 now = position_at(reel, seconds);
    /* After one slow drawing, the next tick can still catch up. */
    const gint64 due = now == reel->shown + 2 && is_made(reel, now - 1) ? now - 1 : now;
    rv_stream_move(reel->stream, due, seconds > 0 ? position_at(reel, seconds + reel->lead) : 0);
    RvLiveFrame *latest = NULL;
    for (guint i = reel->made->len; i-- > 0;) {
        Made *made = &g_array_index(reel->made, Made, i);
        if (made->position > due)
            continue;
        if (made->position > reel->shown) {
            g_clear_pointer(&latest, rv_live_frame_free);
            latest = g_steal_pointer(&made->live);
            reel->shown = made->position;
        }
        g_array_remove_index_fast(reel->made, i);
    }
    return latest;
}
