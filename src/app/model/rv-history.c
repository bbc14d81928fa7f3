#include "rv-history.h"

enum { MOST_STATES = 500 };

struct RvHistory {
    GArray *states;
    int present;
};

gboolean rv_states_equal(const RvState *a, const RvState *b)
{
    return a->method == b->method && a->first == b->first && a->last == b->last &&
           rv_settings_equal(a->settings, b->settings);
}

static void clear_state(gpointer state)
{
    rv_settings_free(((RvState *)state)->settings);
}

RvHistory *rv_history_new(RvState state)
{
    RvHistory *history = g_new0(RvHistory, 1);
    history->states = g_array_new(FALSE, FALSE, sizeof(RvState));
    g_array_set_clear_func(history->states, clear_state);
    g_array_append_val(history->states, state);
    return history;
}

void rv_history_free(RvHistory *history)
{
    g_array_unref(history->states);
    g_free(history);
}

const RvState *rv_history_present(const RvHistory *history)
{
    return &g_array_index(history->states, RvState, history->present);
}

gboolean rv_history_record(RvHistory *history, RvState state, gboolean replaces)
{
    if (rv_states_equal(&state, rv_history_present(history))) {
        clear_state(&state);
        return FALSE;
    }
    g_array_set_size(history->states, replaces ? history->present : history->present + 1);
    g_array_append_val(history->states, state);
    if (history->states->len > MOST_STATES)
        g_array_remove_index(history->states, 0);
    history->present = (int)history->states->len - 1;
    return TRUE;
}

gboolean rv_history_can_travel(const RvHistory *history, int steps)
{
    return history->present + steps >= 0 && history->present + steps < (int)history->states->len;
}

void rv_history_travel(RvHistory *history, int steps)
{
    if (rv_history_can_travel(history, steps))
        history->present += steps;
}
