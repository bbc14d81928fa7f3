#include "rv-lifetimes.h"

struct RvLifetimes {
    GHashTable *by_step;
};

static guint hash_step(gconstpointer step)
{
    return (guint)((const RvStep *)step)->stage->index;
}

static gboolean steps_are_alike(gconstpointer first, gconstpointer second)
{
    const RvStep *a = first, *b = second;
    return a->stage == b->stage && a->output == b->output && a->width == b->width && a->height == b->height;
}

static int compare_latest_first(gconstpointer a, gconstpointer b)
{
    return (*(const RvStep *const *)b)->stage->index - (*(const RvStep *const *)a)->stage->index;
}

static void add_reader(GHashTable *by_step, const RvStep *reader, int input, int direction)
{
    const RvLifetime *own = g_hash_table_lookup(by_step, reader);
    const RvFrameWindow window = reader->windows[input];
    const int offset = direction * reader->stage->inputs[input].frame;
    const int ahead = (direction > 0 ? window.after : window.before) + offset;
    const int behind = (direction > 0 ? window.before : window.after) - offset;
    /* A result is made for its earliest reader, and then serves all. */
    const int lead = own->most_lead + ahead;
    RvLifetime *read = g_hash_table_lookup(by_step, reader->inputs[input]);
    if (!read) {
        read = g_memdup2(&(RvLifetime){.least_lead = lead, .most_lead = lead}, sizeof *read);
        g_hash_table_insert(by_step, (gpointer)reader->inputs[input], read);
    }
    const guint64 output = rv_output_bit(reader->stage->inputs[input].from.output);
    if (lead > read->most_lead) {
        read->late_outputs |= read->early_outputs;
        read->early_outputs = 0;
    }
    if (lead >= read->most_lead)
        read->early_outputs |= output;
    if (lead < read->most_lead || behind > 0)
        read->late_outputs |= output;
    read->least_lead = MIN(read->least_lead, lead);
    read->most_lead = MAX(read->most_lead, lead);
    read->lag = MAX(read->lag, reader->stage->inputs[input].is_sparse ? 0 : behind);
}

RvLifetimes *rv_lifetimes_new(const RvPlan *plan, int direction)
{
    RvLifetimes *lifetimes = g_new(RvLifetimes, 1);
    GHashTable *by_step = g_hash_table_new_full(hash_step, steps_are_alike, NULL, g_free);
    lifetimes->by_step = by_step;
    g_autoptr(GPtrArray) steps = g_ptr_array_copy(plan->steps, NULL, NULL);
    g_ptr_array_set_free_func(steps, NULL);
    /* What was planned for a step that then turned out to be absent. */
    g_autoptr(GHashTable) unread = g_hash_table_new(NULL, NULL);
    g_ptr_array_sort(steps, compare_latest_first);
    for (guint i = 0; i < steps->len; i++) {
        const RvStep *step = steps->pdata[i];
        const gboolean is_read = g_hash_table_contains(by_step, step);
        if (step->absence || (!is_read && g_hash_table_contains(unread, step))) {
            for (int input = 0; input < step->stage->n_inputs; input++)
                g_hash_table_add(unread, (gpointer)step->inputs[input]);
            continue;
        }
        if (!is_read)
            g_hash_table_insert(by_step, (gpointer)step,
                                g_memdup2(&(RvLifetime){.is_wanted = TRUE}, sizeof(RvLifetime)));
        for (int input = 0; input < step->stage->n_inputs; input++)
            if (step->inputs[input])
                add_reader(by_step, step, input, direction);
    }
    return lifetimes;
}

void rv_lifetimes_free(RvLifetimes *lifetimes)
{
    g_hash_table_unref(lifetimes->by_step);
    g_free(lifetimes);
}

RvLifetime rv_lifetime_of(const RvLifetimes *lifetimes, const RvStep *step)
{
    const RvLifetime *found = g_hash_table_lookup(lifetimes->by_step, step);
    return found ? *found : (RvLifetime){0};
}
