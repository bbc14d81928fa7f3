#include "rv-stream.h"

#include "rv-parallel.h"
#include "rv-visit.h"

#include <sys/resource.h>

enum { MOST_MAKERS = 16, MOST_SCOUTS = 8 };
/* Stages that read the source themselves look no further back than this many frames. */
enum { SOURCE_LAG = 2 };

/* Larger frames give every processor enough rows, and several at once would take too much memory. */
static const double most_pixels_at_once = 2.2e6, most_pixels_in_all = 2e7;

typedef struct {
    RvStream *stream;
    RvVisitFunc work;
    int reach; /* How many positions ahead of the stream it may be. */
    gint64 next;
    int busy; /* How many of its threads are. */
} Crew;

struct RvStream {
    RvStreamJob job;
    RvCache *cache;
    RvResultRing *ring;
    RvDiskUse disk_use;
    RvVisit *own_visit;
    GCancellable *cancellable;
    GPtrArray *threads;
    int running; /* Atomic. */

    GMutex lock; /* Guards the rest. */
    GCond moved;
    gint64 position, earliest;
    gint64 passed;  /* Nothing before this is read any more. It waits for threads that have fallen behind. */
    GQueue busy_at; /* Points to each busy thread's position. */
    Crew makers, scouts;
};

static RvVisit *new_visit(RvStream *stream)
{
    return rv_visit_new(stream->cache, stream->ring, &stream->disk_use, stream->job.stride);
}

static gboolean must_wait(const Crew *crew)
{
    const RvStream *stream = crew->stream;
    const gboolean awaits_owner = stream->job.is_led && crew == &stream->makers && stream->position == 0;
    return awaits_owner || crew->next > stream->position + crew->reach;
}

/* With the lock held. FALSE when there is nothing left to do. */
static gboolean take_position(Crew *crew, gint64 *position, int *frame)
{
    RvStream *stream = crew->stream;
    while (rv_check_not_cancelled(NULL) && must_wait(crew))
        g_cond_wait(&stream->moved, &stream->lock);
    *position = MAX(crew->next, stream->earliest);
    *frame = stream->job.frame_at(*position, stream->job.data);
    crew->next = *position + 1;
    return *frame >= 0 && rv_check_not_cancelled(NULL);
}

static gpointer work(gpointer data)
{
    Crew *crew = data;
    RvStream *stream = crew->stream;
    RvVisit *visit = new_visit(stream);
    gint64 position;
    int frame;
    /* These work ahead and can wait, while an owner that only shows their frames cannot. On Linux, this is
     * for the calling thread alone. */
    if (!stream->job.is_led)
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
    g_cancellable_push_current(stream->cancellable);
    g_mutex_lock(&stream->lock);
    while (take_position(crew, &position, &frame)) {
        crew->busy++;
        g_queue_push_tail(&stream->busy_at, &position);
        g_mutex_unlock(&stream->lock);
        rv_visit_move(visit, position, frame);
        crew->work(visit, position, frame, stream->job.data);
        g_mutex_lock(&stream->lock);
        g_queue_remove(&stream->busy_at, &position);
        crew->busy--;
    }
    g_mutex_unlock(&stream->lock);
    g_cancellable_pop_current(stream->cancellable);
    rv_visit_free(visit);
    g_atomic_int_add(&stream->running, -1);
    return NULL;
}

static void hire(Crew *crew, int count)
{
    g_atomic_int_add(&crew->stream->running, count);
    for (int i = 0; i < count; i++)
        g_ptr_array_add(crew->stream->threads, g_thread_new("relievo-stream", work, crew));
}

static int count_makers(const RvStreamJob *job)
{
    const double pixels = (double)job->source->extent.width * job->source->extent.height;
    const int threads = rv_parallel_threads();
    if (job->is_led && (threads == 1 || pixels > most_pixels_at_once))
        return 0;
    const int count = CLAMP(threads, 2, (int)CLAMP(most_pixels_in_all / pixels, 2, MOST_MAKERS));
    return job->reach > 0 ? MIN(count, job->reach) : count;
}

static int count_scouts(const RvStreamJob *job, int makers)
{
    if (!job->scout || (job->is_led && rv_parallel_threads() == 1))
        return 0;
    return makers == 0 ? 1 : CLAMP(rv_parallel_threads() / 2, 1, MOST_SCOUTS);
}

RvStream *rv_stream_start(RvCache *cache, gsize budget, const RvStreamJob *job)
{
    const int makers = count_makers(job), reach = job->reach > 0 ? job->reach : 2 * makers;
    RvStream *stream = g_new(RvStream, 1);
    *stream = (RvStream){.job = *job,
                         .cache = cache,
                         .ring = rv_result_ring_new(budget),
                         .disk_use = {.since = g_get_real_time()},
                         .cancellable = g_cancellable_new(),
                         .threads = g_ptr_array_new(),
                         .makers = {stream, job->make, reach},
                         .scouts = {stream, job->scout, reach + job->scout_lead / ABS(job->stride)}};
    rv_source_ref(job->source);
    stream->own_visit = new_visit(stream);
    g_mutex_init(&stream->lock);
    g_cond_init(&stream->moved);
    hire(&stream->makers, makers);
    hire(&stream->scouts, count_scouts(job, makers));
    return stream;
}

void rv_stream_stop(RvStream *stream)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stream->lock);
    g_cancellable_cancel(stream->cancellable);
    g_cond_broadcast(&stream->moved);
}

gboolean rv_stream_has_ended(RvStream *stream)
{
    return g_atomic_int_get(&stream->running) == 0;
}

void rv_stream_free(RvStream *stream)
{
    rv_stream_stop(stream);
    for (guint i = 0; i < stream->threads->len; i++)
        g_thread_join(stream->threads->pdata[i]);
    g_ptr_array_unref(stream->threads);
    rv_visit_free(stream->own_visit);
    rv_result_ring_free(stream->ring);
    rv_source_unref(stream->job.source);
    g_object_unref(stream->cancellable);
    g_mutex_clear(&stream->lock);
    g_cond_clear(&stream->moved);
    g_free(stream);
}

/* Backwards, what the decoder has passed is wanted next, so nothing is let go. */
static void release_frames(const RvStream *stream, gint64 from, gint64 to)
{
    const RvStreamJob *job = &stream->job;
    for (gint64 position = MAX(from, to - RV_RING_FRAMES); position < to && job->stride > 0; position++) {
        const int frame = job->frame_at(position, job->data);
        for (int i = 0; i < job->stride && frame >= 0; i++)
            rv_source_release_frame(job->source, frame - SOURCE_LAG - i);
    }
}

void rv_stream_move(RvStream *stream, gint64 position, gint64 earliest)
{
    g_mutex_lock(&stream->lock);
    if (position != stream->position)
        g_cond_broadcast(&stream->moved);
    stream->position = position;
    stream->earliest = earliest;
    const gint64 before = stream->passed;
    gint64 passed = position;
    for (const GList *busy = stream->busy_at.head; busy; busy = busy->next)
        passed = MIN(passed, *(const gint64 *)busy->data);
    stream->passed = passed;
    g_mutex_unlock(&stream->lock);
    if (passed == before)
        return;
    rv_result_ring_advance(stream->ring, passed);
    release_frames(stream, before, passed);
}

gboolean rv_stream_is_full(RvStream *stream)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stream->lock);
    const Crew *makers = &stream->makers;
    return makers->busy == 0 &&
           (must_wait(makers) || stream->job.frame_at(makers->next, stream->job.data) < 0);
}

RvVisit *rv_stream_lead(RvStream *stream, gint64 position)
{
    rv_stream_move(stream, position, position);
    rv_visit_move(stream->own_visit, position, stream->job.frame_at(position, stream->job.data));
    return stream->own_visit;
}

RvEvaluator rv_visit_begin(RvVisit *visit, const RvPlan *plan)
{
    rv_visit_set_plan(visit, plan);
    return (RvEvaluator){.cache = visit->cache, .visit = visit};
}
