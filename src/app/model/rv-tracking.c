#include "rv-tracking.h"

#include "rv-evaluate.h"
#include "rv-handles.h"
#include "rv-instances.h"
#include "rv-object-list.h"
#include "rv-pipeline.h"
#include "rv-silhouette.h"

/* After a click another is likely, and would find the processor busy. */
enum { HESITATION_US = 700000, REPORT_MS = 100 };

/* The next frame to be tracked on one side of a prompt. */
typedef struct {
    int frame, direction;
} Front;

typedef struct {
    RvKey key;
    int object;
    RvScope scope; /* Without a name. */
    RvSource *source;
    RvSettings *settings; /* With this object alone, in all frames. */
    GArray *prompts, *fronts;
    guint8 *states;
    gint64 start_time;
} Track;

struct RvTracking {
    RvCache *cache;
    void (*progressed)(gpointer data);
    gpointer data;
    guint reporter;
    RvKey source_key;
    GThread *thread;
    GCancellable *cancellable;

    GMutex lock; /* Guards the rest, and the tracks' fronts and states. */
    GCond wake;
    GPtrArray *tracks;
    const Track *busy;
    int frame;
    gboolean is_stopped, is_quitting;
};

static void clear_track(gpointer data)
{
    Track *track = data;
    rv_source_unref(track->source);
    rv_settings_free(track->settings);
    g_array_unref(track->prompts);
    g_array_unref(track->fronts);
    g_free(track->states);
}

static void release(gpointer track)
{
    g_atomic_rc_box_release_full(track, clear_track);
}

static gboolean is_at_work(const Track *track)
{
    return track->fronts->len > 0 && !track->scope.is_hidden;
}

static Track *choose_front(const RvTracking *tracking, guint *index)
{
    Track *chosen = NULL;
    int least = G_MAXINT;
    for (guint i = 0; i < tracking->tracks->len && !tracking->is_stopped; i++) {
        Track *track = tracking->tracks->pdata[i];
        for (guint j = 0; is_at_work(track) && j < track->fronts->len; j++) {
            const Front front = g_array_index(track->fronts, Front, j);
            const int distance = abs(front.frame - tracking->frame);
            if (distance < least) {
                least = distance;
                chosen = track;
                *index = j;
            }
        }
    }
    return chosen;
}

/* RV_NOT_TRACKED beyond the object's shots, and on a failure, which the preview reports when it gets there.
 */
static RvFrameState track_frame(RvCache *cache, const Track *track, int frame)
{
    g_autoptr(RvPlan) plan = rv_plan_new(track->settings, track->source, frame);
    g_autoptr(RvResult) result =
        rv_evaluate(&(RvEvaluator){.cache = cache}, rv_plan_add_at(plan, rv_layers()->objects, frame), NULL);
    if (rv_instances_find(result, track->object) < 0)
        return RV_NOT_TRACKED;
    if (g_array_index(rv_instances_of(result), RvInstance, 0).uncertainty > RV_UNSURE)
        return RV_TRACKED_UNSURELY;
    return rv_silhouette_bounds(result->images[0], 0.5f, 0).width > 0 ? RV_TRACKED : RV_OUT_OF_SIGHT;
}

static void move_front(Track *track, guint index, RvFrameState state)
{
    Front *front = &g_array_index(track->fronts, Front, index);
    track->states[front->frame] = (guint8)state;
    front->frame += front->direction;
    const gboolean has_left = front->direction > 0
                                  ? front->frame > MIN(track->scope.last, track->source->extent.frames - 1)
                                  : front->frame < track->scope.first;
    if (state == RV_NOT_TRACKED || has_left || track->states[front->frame] != RV_NOT_TRACKED)
        g_array_remove_index(track->fronts, index);
}

/* Called with the lock held, which it releases while it works. */
static void take_step(RvTracking *tracking, Track *track, guint index)
{
    const int frame = g_array_index(track->fronts, Front, index).frame;
    tracking->busy = g_atomic_rc_box_acquire(track);
    g_cancellable_reset(tracking->cancellable);
    g_mutex_unlock(&tracking->lock);
    const RvFrameState state = track_frame(tracking->cache, track, frame);
    g_mutex_lock(&tracking->lock);
    if (!g_cancellable_is_cancelled(tracking->cancellable))
        move_front(track, index, state);
    tracking->busy = NULL;
    /* This may close a video, which the main thread must not wait for. */
    g_mutex_unlock(&tracking->lock);
    release(track);
    g_mutex_lock(&tracking->lock);
}

static gpointer work(gpointer data)
{
    RvTracking *tracking = data;
    g_cancellable_push_current(tracking->cancellable);
    g_mutex_lock(&tracking->lock);
    while (!tracking->is_quitting) {
        guint index = 0;
        Track *track = choose_front(tracking, &index);
        if (!track)
            g_cond_wait(&tracking->wake, &tracking->lock);
        else if (g_get_monotonic_time() < track->start_time)
            g_cond_wait_until(&tracking->wake, &tracking->lock, track->start_time);
        else
            take_step(tracking, track, index);
    }
    g_mutex_unlock(&tracking->lock);
    g_cancellable_pop_current(tracking->cancellable);
    return NULL;
}

static Track *new_track(RvKey key, const RvObject *object, const RvSettings *settings, const RvSource *source)
{
    Track *track = g_atomic_rc_box_new(Track);
    *track = (Track){.key = key,
                     .object = object->id,
                     .scope = {.first = object->scope.first, .last = object->scope.last},
                     .source = rv_source_ref(source),
                     .settings = rv_settings_copy(settings),
                     .prompts = g_array_ref(object->prompts),
                     .fronts = g_array_new(FALSE, FALSE, sizeof(Front)),
                     .states = g_malloc0(source->extent.frames),
                     .start_time = g_get_monotonic_time() + HESITATION_US};
    g_autoptr(GArray) alone = g_array_new(FALSE, FALSE, sizeof(RvObject));
    g_array_append_vals(alone,
                        &(RvObject){.id = object->id, .scope = RV_UNLIMITED, .prompts = object->prompts}, 1);
    g_autofree char *list = rv_objects_format(alone);
    rv_settings_set(track->settings, rv_parameters()->objects.list, list);
    for (guint i = 0; i < object->prompts->len; i++) {
        const int frame = g_array_index(object->prompts, RvPrompt, i).frame;
        if (frame < source->extent.frames)
            g_array_append_vals(track->fronts, (const Front[]){{frame, 1}, {frame, -1}}, 2);
    }
    return track;
}

static RvKey key_of_track(const RvObject *object, const RvSettings *settings, const RvSource *source)
{
    RvKey key = source->key;
    rv_key_add(&key, (const int[]){object->id, object->scope.first, object->scope.last}, 3 * sizeof(int));
    rv_key_add(&key, object->prompts->data, object->prompts->len * sizeof(RvPrompt));
    const RvStage *objects = rv_layers()->objects.stage;
    for (RvSetting setting = {0}; rv_setting_next(rv_pipeline(), &setting);)
        if (setting.stage->index <= rv_layers()->shots.stage->index ||
            (setting.stage == objects && !setting.parameter->is_list))
            rv_settings_add_to_key(settings, setting, &key);
    return key;
}

static Track *find_track(const RvTracking *tracking, int object)
{
    for (guint i = 0; i < tracking->tracks->len; i++)
        if (((Track *)tracking->tracks->pdata[i])->object == object)
            return tracking->tracks->pdata[i];
    return NULL;
}

gboolean rv_tracking_is_complete(RvTracking *tracking)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracking->lock);
    for (guint i = 0; i < tracking->tracks->len; i++)
        if (is_at_work(tracking->tracks->pdata[i]))
            return FALSE;
    return TRUE;
}

static gboolean report(gpointer data)
{
    RvTracking *tracking = data;
    const gboolean goes_on = !tracking->is_stopped && !rv_tracking_is_complete(tracking);
    tracking->reporter = goes_on ? tracking->reporter : 0;
    tracking->progressed(tracking->data);
    return goes_on;
}

static void report_soon(RvTracking *tracking)
{
    if (!tracking->reporter)
        tracking->reporter = g_timeout_add(REPORT_MS, report, tracking);
}

void rv_tracking_update(RvTracking *tracking, const RvSettings *settings, const RvSource *source, int frame)
{
    g_autoptr(GArray) objects =
        rv_objects_parse(rv_settings_text(settings, rv_parameters()->objects.list), NULL);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracking->lock);
    GPtrArray *tracks = g_ptr_array_new_with_free_func(release);
    gboolean has_work = FALSE;
    if (source->is_video) {
        for (guint i = 0; i < objects->len; i++) {
            const RvObject *object = &g_array_index(objects, RvObject, i);
            if (object->file)
                continue;
            const RvKey key = key_of_track(object, settings, source);
            Track *track = find_track(tracking, object->id);
            track = track && track->key == key ? g_atomic_rc_box_acquire(track)
                                               : new_track(key, object, settings, source);
            track->scope.is_hidden = object->scope.is_hidden;
            has_work |= is_at_work(track);
            g_ptr_array_add(tracks, track);
        }
    }
    if (tracking->busy &&
        (!g_ptr_array_find(tracks, tracking->busy, NULL) || tracking->busy->scope.is_hidden))
        g_cancellable_cancel(tracking->cancellable);
    g_ptr_array_unref(tracking->tracks);
    tracking->tracks = tracks;
    tracking->frame = frame;
    tracking->is_stopped &= source->key == tracking->source_key;
    tracking->source_key = source->key;
    g_cond_signal(&tracking->wake);
    if (has_work && !tracking->is_stopped)
        report_soon(tracking);
}

void rv_tracking_set_stopped(RvTracking *tracking, gboolean is_stopped)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracking->lock);
    tracking->is_stopped = is_stopped;
    if (is_stopped)
        g_cancellable_cancel(tracking->cancellable);
    g_cond_signal(&tracking->wake);
    report_soon(tracking);
}

gboolean rv_tracking_is_stopped(RvTracking *tracking)
{
    return tracking->is_stopped;
}

static gboolean is_pending(const Track *track, int frame)
{
    if (!is_at_work(track) || !rv_scope_covers(&track->scope, frame) ||
        track->states[frame] != RV_NOT_TRACKED)
        return FALSE;
    for (guint i = 0; i < track->prompts->len; i++)
        if (g_array_index(track->prompts, RvPrompt, i).frame == frame)
            return FALSE;
    for (guint i = 0; i < track->fronts->len; i++)
        if ((frame - g_array_index(track->fronts, Front, i).frame) *
                g_array_index(track->fronts, Front, i).direction >=
            0)
            return TRUE;
    return FALSE;
}

int rv_tracking_hide_pending(RvTracking *tracking, RvSettings *settings)
{
    g_autoptr(GArray) objects =
        settings ? rv_objects_parse(rv_settings_text(settings, rv_parameters()->objects.list), NULL) : NULL;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracking->lock);
    int count = 0;
    for (guint i = 0; i < tracking->tracks->len; i++) {
        const Track *track = tracking->tracks->pdata[i];
        if (!is_pending(track, tracking->frame))
            continue;
        count++;
        if (objects)
            rv_objects_find(objects, track->object)->scope.is_hidden = TRUE;
    }
    g_autofree char *list = objects && count > 0 ? rv_objects_format(objects) : NULL;
    if (list)
        rv_settings_set(settings, rv_parameters()->objects.list, list);
    return count;
}

GBytes *rv_tracking_copy_states(RvTracking *tracking, int object)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracking->lock);
    const Track *track = find_track(tracking, object);
    return track ? g_bytes_new(track->states, track->source->extent.frames) : NULL;
}

RvTracking *rv_tracking_new(RvCache *cache, void (*progressed)(gpointer data), gpointer data)
{
    RvTracking *tracking = g_new(RvTracking, 1);
    *tracking = (RvTracking){.cache = cache,
                             .progressed = progressed,
                             .data = data,
                             .cancellable = g_cancellable_new(),
                             .tracks = g_ptr_array_new_with_free_func(release)};
    g_mutex_init(&tracking->lock);
    g_cond_init(&tracking->wake);
    tracking->thread = g_thread_new("relievo-tracker", work, tracking);
    return tracking;
}

void rv_tracking_free(RvTracking *tracking)
{
    g_mutex_lock(&tracking->lock);
    tracking->is_quitting = TRUE;
    g_cancellable_cancel(tracking->cancellable);
    g_cond_signal(&tracking->wake);
    g_mutex_unlock(&tracking->lock);
    g_thread_join(tracking->thread);
    g_clear_handle_id(&tracking->reporter, g_source_remove);
    g_ptr_array_unref(tracking->tracks);
    g_object_unref(tracking->cancellable);
    g_mutex_clear(&tracking->lock);
    g_cond_clear(&tracking->wake);
    g_free(tracking);
}
