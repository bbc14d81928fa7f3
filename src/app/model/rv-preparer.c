#include "rv-preparer.h"

#include "rv-disk-cache.h"
#include "rv-layer-stream.h"

/* With its share of the key frames, in fast action. */
static const double bytes_for_each_pixel = 1.8;

typedef struct {
    RvPlan *plan;
    int first, last;    /* Blocks. */
    gboolean is_stored; /* Whether its depth goes to the disk. */
    GArray *readings;   /* A script, which is guarded by the lock. */
} Request;

struct RvPreparer {
    GThread *thread;
    GCancellable *cancellable;

    /* The thread's own, so that the preview's decoders keep their places and its results their room. */
    RvSource *source;
    RvCache *cache;

    GMutex lock; /* Guards the rest. */
    GCond wake;
    Request waiting;
    gboolean is_busy, quitting;
    RvKey video; /* The source's key. */
    GByteArray *blocks;

    /* The main thread's: those of the newest request, and the key that they are read under. */
    GArray *readings;
    RvKey key;
};

static gboolean is_frame_ready(const RvPreparer *preparer, const Request *request, int frame)
{
    frame = MIN(frame, preparer->source->extent.frames - 1);
    g_autoptr(RvPlan) plan = rv_plan_new(request->plan->settings, preparer->source, frame);
    return rv_depth_is_ready(&(RvEvaluator){.cache = preparer->cache}, plan, frame);
}

static void note_block(RvPreparer *preparer, int block, gboolean is_ready)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&preparer->lock);
    if (rv_check_not_cancelled(NULL))
        preparer->blocks->data[block] = (guint8)is_ready;
}

/* Playback goes forwards from the shown frame, whose plate borrows from the block before. */
static int first_block(const Request *request)
{
    return CLAMP(request->plan->frame / RV_BLOCK_FRAMES - 1, request->first, request->last);
}

/* By two of each block's frames, which is quick enough for a whole video. */
static void survey(RvPreparer *preparer, const Request *request, int count)
{
    for (int index = 0; index < count && rv_check_not_cancelled(NULL); index++) {
        const int block = (first_block(request) + index) % count, frame = block * RV_BLOCK_FRAMES;
        note_block(preparer, block,
                   is_frame_ready(preparer, request, frame + RV_BLOCK_FRAMES - 1) &&
                       is_frame_ready(preparer, request, frame + 1));
    }
}

static gboolean is_stored(RvPlan *model)
{
    const RvLayerId slow_part = rv_find_slow_part(model);
    return slow_part.stage && rv_layer_id_output(slow_part)->is_stored;
}

/* The blocks from @first to @last. Reading a frame makes its depth, which is stored on the way. */
static void prepare(RvPreparer *preparer, const Request *request, RvPlan *model, int first, int last)
{
    const RvWantedLayer layer = {RV_SCRIPT_LAYER, RV_SCRIPT_PIXELS};
    const RvEvaluator owner = {.cache = preparer->cache};
    const int start = first * RV_BLOCK_FRAMES;
    const int end = MIN((last + 1) * RV_BLOCK_FRAMES, model->source->extent.frames);
    g_autoptr(RvLayerStream) stream =
        rv_layer_stream_start(&owner, model, &layer, 1, start, end - 1, (RvFrameWork){0});
    gboolean is_whole = TRUE;
    for (int frame = start; frame < end && rv_check_not_cancelled(NULL); frame++) {
        RvEvaluator evaluator;
        g_autoptr(RvPlan) plan = rv_layer_stream_reach(stream, frame, &evaluator);
        g_autoptr(RvResult) stereo = rv_evaluate(&evaluator, rv_plan_add(plan, layer.id, layer.pixels), NULL);
        if (stereo) {
            g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&preparer->lock);
            g_array_index(request->readings, RvDepthReading, frame) = *rv_stereo_reading_of(stereo);
        }
        is_whole = stereo && (is_whole || frame % RV_BLOCK_FRAMES == 0);
        if (((frame + 1) % RV_BLOCK_FRAMES == 0 || frame + 1 == end) && request->is_stored)
            note_block(preparer, frame / RV_BLOCK_FRAMES, is_whole);
    }
}

static gboolean is_done(const RvPreparer *preparer, const Request *request, int block)
{
    const int end = MIN((block + 1) * RV_BLOCK_FRAMES, (int)request->readings->len);
    for (int frame = block * RV_BLOCK_FRAMES; frame < end; frame++)
        if (!g_array_index(request->readings, RvDepthReading, frame).is_known)
            return FALSE;
    return preparer->blocks->data[block] || !request->is_stored;
}

static void prepare_missing(RvPreparer *preparer, const Request *request, RvPlan *model, int first, int last)
{
    for (int block = first; block <= last && rv_check_not_cancelled(NULL); block++) {
        const int start = block;
        if (is_done(preparer, request, start))
            continue;
        while (block < last && !is_done(preparer, request, block + 1))
            block++;
        prepare(preparer, request, model, start, block);
    }
}

/* A long video would push its own start out of the cache, and all other videos with it. */
static int count_blocks_allowed(const Request *request)
{
    const RvExtent extent = request->plan->source->extent;
    const double pixels =
        fmin(1e6 * rv_settings_number(request->plan->settings, rv_parameters()->working.megapixels),
             (double)extent.width * extent.height);
    return (int)fmin(rv_disk_cache_budget() * RV_GIGABYTE / 2 /
                         (bytes_for_each_pixel * pixels * RV_BLOCK_FRAMES),
                     G_MAXINT);
}

static void fill(RvPreparer *preparer, const Request *request, RvPlan *model)
{
    const int allowed = MIN(count_blocks_allowed(request), request->last - request->first + 1);
    const int first = first_block(request), ahead = MIN(allowed, request->last - first + 1);
    prepare_missing(preparer, request, model, first, first + ahead - 1);
    prepare_missing(preparer, request, model, first - (allowed - ahead), first - 1);
}

static gboolean open_video(RvPreparer *preparer, const RvSource *source, int count)
{
    if (preparer->source && preparer->source->key == source->key)
        return TRUE;
    rv_source_unref(preparer->source);
    preparer->source = rv_source_open_as(source->path, source->options, NULL);
    if (preparer->source && preparer->source->key != source->key)
        g_clear_pointer(&preparer->source, rv_source_unref);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&preparer->lock);
    preparer->video = source->key;
    memset(g_byte_array_set_size(preparer->blocks, count)->data, 0, count);
    return preparer->source != NULL;
}

static void serve(RvPreparer *preparer, Request *request)
{
    const int count = (request->plan->source->extent.frames + RV_BLOCK_FRAMES - 1) / RV_BLOCK_FRAMES;
    if (!open_video(preparer, request->plan->source, count))
        return;
    g_autoptr(RvCache) cache = rv_cache_new(rv_video_cache_budget(request->plan->settings));
    preparer->cache = cache;
    rv_pipeline_use_disk(cache);
    survey(preparer, request, count);
    g_autoptr(RvPlan) plan = rv_plan_new(request->plan->settings, preparer->source, 0);
    request->is_stored = is_stored(plan);
    if (rv_disk_cache_is_on() || !request->is_stored)
        fill(preparer, request, plan);
}

static void clear_request(Request *request)
{
    rv_plan_unref(request->plan);
    g_clear_pointer(&request->readings, g_array_unref);
}

static gpointer work(gpointer data)
{
    RvPreparer *preparer = data;

    g_cancellable_push_current(preparer->cancellable);
    g_mutex_lock(&preparer->lock);
    while (!preparer->quitting) {
        Request request = preparer->waiting;
        preparer->waiting = (Request){0};
        preparer->is_busy = request.plan != NULL;
        if (!request.plan) {
            g_cond_wait(&preparer->wake, &preparer->lock);
            continue;
        }
        g_cancellable_reset(preparer->cancellable);
        g_mutex_unlock(&preparer->lock);
        serve(preparer, &request);
        clear_request(&request);
        g_mutex_lock(&preparer->lock);
    }
    g_mutex_unlock(&preparer->lock);
    g_cancellable_pop_current(preparer->cancellable);
    return NULL;
}

RvPreparer *rv_preparer_new(void)
{
    RvPreparer *preparer = g_new(RvPreparer, 1);
    *preparer = (RvPreparer){.cancellable = g_cancellable_new(), .blocks = g_byte_array_new()};
    g_mutex_init(&preparer->lock);
    g_cond_init(&preparer->wake);
    preparer->thread = g_thread_new("relievo-preparer", work, preparer);
    return preparer;
}

static void replace_request(RvPreparer *preparer, Request request, gboolean quitting)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&preparer->lock);
    clear_request(&preparer->waiting);
    preparer->waiting = request;
    preparer->quitting = quitting;
    g_cancellable_cancel(preparer->cancellable);
    g_cond_signal(&preparer->wake);
}

void rv_preparer_free(RvPreparer *preparer)
{
    replace_request(preparer, (Request){0}, TRUE);
    g_thread_join(preparer->thread);
    rv_source_unref(preparer->source);
    g_byte_array_unref(preparer->blocks);
    g_clear_pointer(&preparer->readings, g_array_unref);
    g_object_unref(preparer->cancellable);
    g_mutex_clear(&preparer->lock);
    g_cond_clear(&preparer->wake);
    g_free(preparer);
}

void rv_preparer_resume(RvPreparer *preparer, const RvPlan *plan, RvMeasuredScript *script, int first,
                        int last)
{
    g_clear_pointer(&preparer->readings, g_array_unref);
    preparer->readings = rv_measured_script_copy_readings(script);
    preparer->key = rv_measured_script_get_key(script);
    const Request request = {.plan = rv_plan_ref(plan),
                             .first = first / RV_BLOCK_FRAMES,
                             .last = last / RV_BLOCK_FRAMES,
                             .readings = g_array_ref(preparer->readings)};
    replace_request(preparer, request, FALSE);
}

void rv_preparer_hand_over(RvPreparer *preparer, RvMeasuredScript *script)
{
    g_mutex_lock(&preparer->lock);
    g_autoptr(GArray) copy = g_array_copy(preparer->readings);
    g_mutex_unlock(&preparer->lock);
    rv_measured_script_note(script, preparer->key, 0, (gconstpointer)copy->data, (int)copy->len);
}

void rv_preparer_pause(RvPreparer *preparer)
{
    replace_request(preparer, (Request){0}, FALSE);
}

gboolean rv_preparer_is_busy(RvPreparer *preparer)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&preparer->lock);
    return preparer->is_busy || preparer->waiting.plan;
}

GBytes *rv_preparer_copy_blocks(RvPreparer *preparer, const RvSource *source)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&preparer->lock);
    return g_bytes_new(preparer->blocks->data, preparer->video == source->key ? preparer->blocks->len : 0);
}
