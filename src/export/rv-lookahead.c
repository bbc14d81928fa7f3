#include "rv-lookahead.h"

#include "rv-networks.h"
#include "rv-output-details.h"
#include "rv-parallel.h"
#include "rv-readiness.h"

enum { SCOUTS = 2, SCOUTED_FRAMES = 30 };

/* Larger frames give every processor enough rows, and two at once would take too much memory. */
static const double most_pixels_side_by_side = 2.2e6;

typedef struct {
    RvLookahead *lookahead;
    void (*work)(const RvLookahead *lookahead, int frame);
    int reach;  /* How far ahead of the export it may be. */
    int margin; /* How far before the export's frames and after them it works. */
    int next;
} Crew;

struct RvLookahead {
    RvEvaluator evaluator;
    RvPlan *model;
    const RvExport *exports;
    int count, last;
    GCancellable *cancellable;
    GPtrArray *threads;

    GMutex lock; /* Guards the rest. */
    GCond moved;
    int frame;
    Crew scouts, makers;
};

static void scout(const RvLookahead *lookahead, int frame)
{
    g_autoptr(RvPlan) plan = rv_plan_new(lookahead->model->settings, lookahead->model->source, frame);
    rv_prepare_if_key_frame(&lookahead->evaluator, plan, NULL);
}

static void make(const RvLookahead *lookahead, int frame)
{
    g_autoptr(RvPlan) plan = rv_plan_new(lookahead->model->settings, lookahead->model->source, frame);
    for (const RvExport *export = lookahead->exports; export < lookahead->exports + lookahead->count;
         export ++)
        rv_evaluate_ahead(
            &lookahead->evaluator,
            rv_plan_add(plan, export->layer, export->pixels > 0 ? export->pixels : RV_FULL_SIZE));
}

/* -1 when there is nothing left to do. */
static int take_frame(Crew *crew)
{
    RvLookahead *lookahead = crew->lookahead;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lookahead->lock);
    while (crew->next > lookahead->frame + crew->reach && rv_check_not_cancelled(NULL))
        g_cond_wait(&lookahead->moved, &lookahead->lock);
    crew->next = MAX(crew->next, lookahead->frame - crew->margin);
    return crew->next <= MIN(lookahead->last + crew->margin, lookahead->model->source->extent.frames - 1) &&
                   rv_check_not_cancelled(NULL)
               ? crew->next++
               : -1;
}

static gpointer work(gpointer data)
{
    Crew *crew = data;
    g_cancellable_push_current(crew->lookahead->cancellable);
    for (int frame; (frame = take_frame(crew)) >= 0;)
        crew->work(crew->lookahead, frame);
    g_cancellable_pop_current(crew->lookahead->cancellable);
    return NULL;
}

static gpointer load_networks(gpointer data)
{
    const RvLookahead *lookahead = data;
    g_cancellable_push_current(lookahead->cancellable);
    g_autoptr(RvPlan) plan =
        rv_plan_new(lookahead->model->settings, lookahead->model->source, lookahead->model->frame);
    if (!rv_depth_is_ready(lookahead->evaluator.cache, plan) && rv_check_not_cancelled(NULL))
        rv_networks_preload();
    g_cancellable_pop_current(lookahead->cancellable);
    return NULL;
}

static void hire(Crew *crew, int count)
{
    for (int i = 0; i < count; i++)
        g_ptr_array_add(crew->lookahead->threads, g_thread_new("relievo-ahead", work, crew));
}

static gboolean is_small(const RvLookahead *lookahead)
{
    const RvExtent extent = lookahead->model->source->extent;
    return (double)extent.width * extent.height <= most_pixels_side_by_side;
}

RvLookahead *rv_lookahead_start(RvCache *cache, const RvPlan *model, const RvExport *exports, int count,
                                int first, int last)
{
    RvLookahead *self = g_new(RvLookahead, 1);
    *self = (RvLookahead){.evaluator = {.cache = cache},
                          .model = rv_plan_new(model->settings, model->source, first),
                          .exports = exports,
                          .count = count,
                          .last = last,
                          .cancellable = g_cancellable_new(),
                          .threads = g_ptr_array_new(),
                          .frame = first,
                          .scouts = {self, scout, SCOUTED_FRAMES},
                          .makers = {self, make}};
    g_mutex_init(&self->lock);
    g_cond_init(&self->moved);
    const RvStep *step = rv_plan_add(self->model, exports->layer, RV_FULL_SIZE);
    if (rv_parallel_threads() == 1 || !rv_step_needs_stage(step, rv_layers()->steady.stage))
        return self;
    self->scouts.margin = rv_step_needs_stage(step, rv_layers()->fill.stage) ? RV_FARTHEST_BORROWING : 0;
    hire(&self->scouts, is_small(self) ? SCOUTS : 1);
    if (rv_step_needs_stage(step, rv_layers()->features.stage))
        g_ptr_array_add(self->threads, g_thread_new("relievo-loader", load_networks, self));
    return self;
}

void rv_lookahead_advance(RvLookahead *lookahead, int frame)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lookahead->lock);
    /* Not before now, so that the export itself follows the objects to its first frame, and tells how that
     * goes. */
    if (lookahead->makers.reach == 0 && frame > lookahead->frame && is_small(lookahead) &&
        rv_parallel_threads() > 1) {
        const int count = rv_count_frames_at_once();
        lookahead->makers.reach = count + 1;
        hire(&lookahead->makers, count);
    }
    lookahead->frame = frame;
    g_cond_broadcast(&lookahead->moved);
}

void rv_lookahead_stop(RvLookahead *lookahead)
{
    g_mutex_lock(&lookahead->lock);
    g_cancellable_cancel(lookahead->cancellable);
    g_cond_broadcast(&lookahead->moved);
    g_mutex_unlock(&lookahead->lock);
    for (guint i = 0; i < lookahead->threads->len; i++)
        g_thread_join(lookahead->threads->pdata[i]);
    g_ptr_array_unref(lookahead->threads);
    g_object_unref(lookahead->cancellable);
    rv_plan_unref(lookahead->model);
    g_mutex_clear(&lookahead->lock);
    g_cond_clear(&lookahead->moved);
    g_free(lookahead);
}
