/* A batch as the user has set it up. Once it is kept, it outlasts the program until it is forgotten. */
#pragma once

#include "rv-batch.h"
#include "rv-project.h"

/* Purposes that are no audience. */
#define RV_PURPOSE_OWN_FORMAT "format"
#define RV_PURPOSE_DEPTH "depth"

typedef struct {
    GStrv inputs;
    char *destination;
    char *purpose; /* An audience's id, one of the above, or "" before it is chosen. */
    const RvMethod *method;
    RvSettings *settings;
    int lock; /* Held while it is kept, or -1. */
} RvBatchState;

/* Copies them all, but for what describes one source. */
RvBatchState *rv_batch_state_new(const char *const *inputs, const RvMethod *method,
                                 const RvSettings *settings);
/* Those that are kept, and that no running program holds. The caller frees each. */
GPtrArray *rv_batch_states_find(void);
RvBatchState *rv_batch_state_ref(RvBatchState *state);
void rv_batch_state_unref(RvBatchState *state);

/* Fails if another window has a batch of the same inputs. */
gboolean rv_batch_state_keep(RvBatchState *state, GError **error);
void rv_batch_state_forget(RvBatchState *state);

/* As rv_batch_run(). The state must not change meanwhile. */
gboolean rv_batch_state_run(const RvBatchState *state, const RvListing *listing, const RvProgress *progress,
                            const RvBatchHooks *hooks, RvBatchCounts *counts, GError **error);
