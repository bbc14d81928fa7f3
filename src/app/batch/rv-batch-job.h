/* One run of a window's batch, in a thread of its own. */
#pragma once

#include "rv-batch-list.h"
#include "rv-batch-state.h"
#include "rv-long-work.h"

typedef struct {
    RvBatchState *state;
    RvListing *listing;
    RvBatchCounts counts;
    RvLongWork long_work;
    GAsyncQueue *news; /* What is yet to be shown of the items. */
} RvBatchJob;

RvBatchJob *rv_batch_job_new(RvBatchState *state, const RvListing *listing);
/* These two are for an RvJob. */
gboolean rv_batch_job_run(gpointer data, const RvProgress *progress, GError **error);
void rv_batch_job_free(gpointer data);

/* Shows what has happened since the last call. */
void rv_batch_job_show(const RvBatchJob *job, RvBatchList *list);
