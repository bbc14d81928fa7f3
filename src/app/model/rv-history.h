/* The states that a document has been in, for undoing and redoing. */
#pragma once

#include "rv-pipeline.h"

typedef struct {
    const RvMethod *method;
    RvSettings *settings;
    int first, last; /* The in and out points. */
    int frame;       /* At which it was made. This alone is no difference between two. */
} RvState;

/* By their values. */
gboolean rv_states_equal(const RvState *a, const RvState *b);

typedef struct RvHistory RvHistory;

/* Takes the settings of @state, as rv_history_record() does. */
RvHistory *rv_history_new(RvState state);
void rv_history_free(RvHistory *history);

/* It lasts until the history next changes. */
const RvState *rv_history_present(const RvHistory *history);

/* Makes @state the present, after the last or with @replaces in its place, and drops what could be redone.
 * FALSE if that would change nothing. */
gboolean rv_history_record(RvHistory *history, RvState state, gboolean replaces);

/* @steps is -1 to undo, and 1 to redo. */
gboolean rv_history_can_travel(const RvHistory *history, int steps);
void rv_history_travel(RvHistory *history, int steps);
