#include "rv-worker.h"

typedef struct {
    RvPlan *plan;
    GArray *targets;
    gboolean draft;
} Request;

/* Either a delivery or, without a plan in it, a word on what is running. */
typedef struct {
    RvDelivery delivery;
    const RvStage *stage;
    char *activity;
    double fraction;
} Message;

struct RvWorker {
    RvWorkerCallbacks callbacks;
    gpointer data;
    RvEvaluator evaluator;
    GThread *thread;
    GAsyncQueue *messages;
    GSource *postman;

    GMutex lock; /* Guards the rest. */
    GCond wake;
    Request *waiting;
    gboolean quitting;
    GCancellable *cancellable; /* Of the target being made. */
    const RvStep *target;
    const RvStep *running; /* NULL until the first of its steps runs. Before that, edits may be followed. */
    gboolean sheltered;    /* The target being made is an urgent part of a draft. */
};

static void free_request(Request *request)
{
    rv_plan_unref(request->plan);
    g_array_unref(request->targets);
    g_free(request);
}

static void free_message(gpointer data)
{
    Message *message = data;
    rv_plan_unref(message->delivery.plan);
    rv_result_unref(message->delivery.result);
    rv_layer_unref(message->delivery.layer);
    rv_picture_unref(message->delivery.thumbnail);
    g_clear_error(&message->delivery.error);
    g_free(message->activity);
    g_free(message);
}

static void post(RvWorker *worker, Message message)
{
    g_async_queue_push(worker->messages, g_memdup2(&message, sizeof message));
    g_source_set_ready_time(worker->postman, 0);
}

static gboolean hand_over(GSource *postman, GSourceFunc unused G_GNUC_UNUSED, gpointer data)
{
    RvWorker *worker = data;
    g_source_set_ready_time(postman, -1);
    for (int count = g_async_queue_length(worker->messages); count > 0; count--) {
        Message *message = g_async_queue_pop(worker->messages);
        if (message->delivery.plan)
            worker->callbacks.delivered(&message->delivery, worker->data);
        else
            worker->callbacks.working(message->stage, message->activity, message->fraction, worker->data);
        free_message(message);
    }
    return G_SOURCE_CONTINUE;
}

/* With the lock held. */
static gboolean is_superseded(const RvWorker *worker)
{
    return worker->quitting || (worker->waiting && !(worker->sheltered && worker->waiting->draft));
}

static gboolean may_run(const RvStep *step, gpointer data)
{
    RvWorker *worker = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&worker->lock);
    if (is_superseded(worker))
        return FALSE;
    worker->running = step;
    post(worker, (Message){.stage = step->stage});
    return TRUE;
}

static void report(const char *activity, double fraction, gpointer data)
{
    RvWorker *worker = data;
    post(worker, (Message){.stage = worker->running ? worker->running->stage : worker->target->stage,
                           .activity = g_strdup(activity),
                           .fraction = fraction});
}

static RvPicture *paint_thumbnail(const RvLayer *layer, int longer_side)
{
    const float width = (float)layer->width / (layer->region.right - layer->region.left);
    const float height = (float)layer->height / (layer->region.bottom - layer->region.top);
    const float scale = (float)longer_side / rv_max(width, height);
    return rv_layer_paint(layer, rv_layer_default_map(layer), MAX(1, rv_round(width * scale)),
                          MAX(1, rv_round(height * scale)));
}

static void make_target(RvWorker *worker, const Request *request, const RvTarget *target)
{
    RvDelivery delivery = {.target = *target};
    g_cancellable_push_current(worker->cancellable);
    if (target->better && rv_output_is_ready(&worker->evaluator, target->condition, target->condition_output))
        delivery.target.step = target->better;
    g_autoptr(RvResult) result = rv_evaluate(&worker->evaluator, delivery.target.step, &delivery.error);
    g_cancellable_pop_current(worker->cancellable);
    if (g_error_matches(delivery.error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        g_error_free(delivery.error);
        return;
    }
    delivery.plan = rv_plan_ref(request->plan);
    delivery.layer = result ? rv_result_layer(result, target->id, &delivery.error) : NULL;
    if (delivery.layer) {
        delivery.result = g_steal_pointer(&result);
        delivery.thumbnail = target->thumbnail ? paint_thumbnail(delivery.layer, target->thumbnail) : NULL;
    }
    post(worker, (Message){.delivery = delivery});
}

/* Called with the lock held, which it releases while it works. */
static void serve(RvWorker *worker, const Request *request)
{
    for (guint i = 0; i < request->targets->len; i++) {
        const RvTarget *target = &g_array_index(request->targets, RvTarget, i);
        worker->sheltered = request->draft && target->urgent;
        if (is_superseded(worker))
            break;
        g_cancellable_reset(worker->cancellable);
        worker->target = target->step;
        g_mutex_unlock(&worker->lock);
        make_target(worker, request, target);
        g_mutex_lock(&worker->lock);
        worker->running = worker->target = NULL;
    }
    if (!worker->waiting)
        post(worker, (Message){0});
}

static gpointer work(gpointer data)
{
    RvWorker *worker = data;
    g_mutex_lock(&worker->lock);
    while (!worker->quitting) {
        Request *request = g_steal_pointer(&worker->waiting);
        if (!request) {
            g_cond_wait(&worker->wake, &worker->lock);
            continue;
        }
        serve(worker, request);
        /* This may close a video, which the main thread must not wait for. */
        g_mutex_unlock(&worker->lock);
        free_request(request);
        g_mutex_lock(&worker->lock);
    }
    g_mutex_unlock(&worker->lock);
    return NULL;
}

RvWorker *rv_worker_new(gsize cache_budget, const RvWorkerCallbacks *callbacks, gpointer data)
{
    static GSourceFuncs postman_functions = {.dispatch = hand_over};
    RvWorker *worker = g_new(RvWorker, 1);
    *worker = (RvWorker){
        .callbacks = *callbacks,
        .data = data,
        .evaluator = {.cache = rv_cache_new(cache_budget),
                      .progress = {report, worker},
                      .may_run = may_run,
                      .data = worker},
        .messages = g_async_queue_new_full(free_message),
        .postman = g_source_new(&postman_functions, sizeof(GSource)),
        .cancellable = g_cancellable_new(),
    };
    g_mutex_init(&worker->lock);
    g_cond_init(&worker->wake);
    g_source_set_callback(worker->postman, NULL, worker, NULL);
    g_source_attach(worker->postman, g_main_context_get_thread_default());
    worker->thread = g_thread_new("relievo-worker", work, worker);
    return worker;
}

void rv_worker_free(RvWorker *worker)
{
    g_mutex_lock(&worker->lock);
    worker->quitting = TRUE;
    g_cancellable_cancel(worker->cancellable);
    g_cond_signal(&worker->wake);
    g_mutex_unlock(&worker->lock);
    g_thread_join(worker->thread);

    g_source_destroy(worker->postman);
    g_source_unref(worker->postman);
    g_clear_pointer(&worker->waiting, free_request);
    g_async_queue_unref(worker->messages);
    g_object_unref(worker->cancellable);
    rv_cache_free(worker->evaluator.cache);
    g_mutex_clear(&worker->lock);
    g_cond_clear(&worker->wake);
    g_free(worker);
}

RvCache *rv_worker_cache(RvWorker *worker)
{
    return worker->evaluator.cache;
}

static gboolean needs_key(const GArray *targets, RvKey key)
{
    for (guint i = 0; i < targets->len; i++)
        if (rv_step_needs_key(g_array_index(targets, RvTarget, i).step, key))
            return TRUE;
    return FALSE;
}

void rv_worker_submit(RvWorker *worker, const RvPlan *plan, GArray *targets, gboolean draft)
{
    const Request request = {rv_plan_ref(plan), g_array_ref(targets), draft};
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&worker->lock);
    g_clear_pointer(&worker->waiting, free_request);
    worker->waiting = g_memdup2(&request, sizeof request);
    const RvStep *busy = worker->running ? worker->running : worker->target;
    if (busy && is_superseded(worker) && !needs_key(targets, busy->key))
        g_cancellable_cancel(worker->cancellable);
    g_cond_signal(&worker->wake);
}
