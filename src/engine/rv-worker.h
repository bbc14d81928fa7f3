/* The thread that runs the pipeline for a window. It holds one waiting request, and the newest wins. */
#pragma once

#include "rv-evaluate.h"

typedef struct RvWorker RvWorker;

typedef struct {
    RvLayerId id;
    const RvStep *step;
    int purpose;   /* The asker's own. */
    int thumbnail; /* If not 0, the layer is also painted with this many pixels on its longer side. */
    /* Optional: what is made in place of the step, if the cache has this output of the condition. */
    const RvStep *better, *condition;
    int condition_output;
    gboolean urgent; /* In a draft, finished even if a newer draft is waiting. */
} RvTarget;

typedef struct {
    RvTarget target;
    RvPlan *plan;
    RvResult *result; /* These three are NULL if there is an error. */
    RvLayer *layer;
    RvPicture *thumbnail;
    GError *error;
} RvDelivery;

/* Called in the main context of the thread that made the worker, and never after rv_worker_free(). */
typedef struct {
    void (*delivered)(const RvDelivery *delivery, gpointer data);
    /* @stage is NULL when there is nothing left to do. @activity is NULL unless the run reports progress. */
    void (*working)(const RvStage *stage, const char *activity, double fraction, gpointer data);
} RvWorkerCallbacks;

/* Starts the thread, with a cache of that many bytes. */
RvWorker *rv_worker_new(gsize cache_budget, const RvWorkerCallbacks *callbacks, gpointer data);

/* Cancels the work and waits for the thread to notice. */
void rv_worker_free(RvWorker *worker);

/* Other threads may use it too, for as long as the worker lives. */
RvCache *rv_worker_cache(RvWorker *worker);

/* Asks for @targets, an array of RvTarget, in order. Never waits. The running stage is cancelled unless a
 * target needs its key. A @draft does not cancel another draft, or a steady drag would show nothing. */
void rv_worker_submit(RvWorker *worker, const RvPlan *plan, GArray *targets, gboolean draft);
