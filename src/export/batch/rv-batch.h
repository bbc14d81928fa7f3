/* The one batch, behind the window and the command line. A source that fails does not stop the rest. */
#pragma once

#include "rv-order.h"

/* Of one item. It has an error or a path. */
typedef struct {
    char *path;
    gboolean was_there; /* An earlier batch has made it, from the same source and the same order. */
    GPtrArray *notes;
    GError *error;
} RvOutcome;

/* These are called in the batch's thread. */
typedef struct {
    RvSource *(*open)(guint index, gpointer data, GError **error);
    void (*ended)(guint index, const RvOutcome *outcome, gpointer data);
    gpointer data;
} RvBatchHooks;

typedef struct {
    guint converted, kept, failed, skipped;
} RvBatchCounts;

/* What was found in a folder is passed over if its result is there already. Fails only if it is cancelled,
 * after which the same call goes on where this one stopped. */
gboolean rv_batch_run(const RvOrder *order, const RvListing *listing, const RvProgress *progress,
                      const RvBatchHooks *hooks, RvBatchCounts *counts, GError **error);

char *rv_batch_describe(const RvBatchCounts *counts);
