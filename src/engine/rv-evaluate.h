/* Carrying out a plan: each step comes from the cache or is run, inputs first. */
#pragma once

#include "rv-cache.h"
#include "rv-plan.h"

typedef struct {
    RvCache *cache;      /* Where results are looked for, and left. */
    RvProgress progress; /* Optional. */
    /* Optional. Called just before a step is run; FALSE gives up with G_IO_ERROR_CANCELLED. */
    gboolean (*may_run)(const RvStep *step, gpointer data);
    gpointer data;
} RvEvaluator;

/* Stops when the calling thread's current GCancellable fires. Only finished runs are cached. */
RvResult *rv_evaluate(const RvEvaluator *evaluator, const RvStep *step, GError **error);

/* The alias under which the cache has an output that a run has fetched from another frame. */
RvKey rv_fetched_key(const RvStep *step, int output);

/* Plans and evaluates one layer at full size. */
RvLayer *rv_evaluate_layer(const RvEvaluator *evaluator, RvPlan *plan, RvLayerId id, GError **error);
