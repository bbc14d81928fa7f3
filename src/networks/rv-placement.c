#include "rv-placement.h"

#include "rv-device.h"
#include "rv-verdicts.h"

/* The card's error may be this share of the answer, as root mean squares. Rounding gives a thousandth of it.
 */
static const double tolerance = 0.01;

/* The verdicts. A trial that does not end, because the driver fails or ends the process, leaves "begun"
 * behind. That may pass, so a later run tries once more. */
#define UNTRIED "untried"
#define PASSED "passed"
#define FAILED "failed"
#define BEGUN "begun"
#define BEGUN_TWICE "begun twice"

static const char *card_fault; /* Atomic. It is interned. */

static gboolean may_use_card(void)
{
    return rv_device_card_use() != RV_CARD_NEVER && !g_atomic_pointer_get(&card_fault);
}

char *rv_card_note(void)
{
    const char *fault = g_atomic_pointer_get(&card_fault);
    return fault ? g_strdup_printf(_("The graphics card failed, and the processor has taken over: %s"), fault)
                 : NULL;
}

static RvKey key_of_verdict(const RvGraph *graph)
{
    RvKey key = rv_device_key();
    rv_key_add_text(&key, "card");
    rv_graph_key(graph, &key, NULL);
    return key;
}

/* A driver that is right on small inputs may be wrong on large ones without a word, so each doubling of the
 * first input has its own trial. */
static RvKey key_of_trial(const RvGraphCall *call)
{
    RvKey key = key_of_verdict(call->graph);
    rv_key_add_number(&key, g_bit_storage(rv_tensor_count(&call->inputs[0])));
    return key;
}

static gboolean has_passed(RvKey key)
{
    return may_use_card() && g_strcmp0(rv_verdict_find(key), PASSED) == 0;
}

gboolean rv_graph_is_on_card(const RvGraph *graph)
{
    return has_passed(key_of_verdict(graph));
}

static gboolean is_close(const RvTensor *found, const RvTensor *expected)
{
    const gsize count = rv_tensor_count(expected);
    if (found->type != expected->type || rv_tensor_count(found) != count)
        return FALSE;
    if (expected->type == RV_TENSOR_INT64)
        return memcmp(found->values, expected->values, rv_tensor_bytes(expected)) == 0;
    const float *a = found->values, *b = expected->values;
    double errors = 0, squares = 0;
    for (gsize i = 0; i < count; i++) {
        if (!isfinite(b[i]))
            continue;
        errors += pow((double)a[i] - b[i], 2);
        squares += pow(b[i], 2);
    }
    return errors <= tolerance * tolerance * squares;
}

/* Empty tensors, under the names of @outputs. */
static GArray *new_answer(const RvTensor *outputs, int count)
{
    GArray *answer = g_array_new(FALSE, FALSE, sizeof(RvTensor));
    g_array_set_clear_func(answer, (GDestroyNotify)rv_tensor_clear);
    for (int i = 0; i < count; i++)
        g_array_append_vals(answer, &(RvTensor){.name = outputs[i].name}, 1);
    return answer;
}

/* The first run loads and compiles, so @time is the second's. NULL if either fails. */
static GArray *time_run(const RvGraphCall *call, RvPlace place, const RvTensor *outputs, int count,
                        gint64 *time)
{
    g_autoptr(GArray) first = new_answer(outputs, count);
    g_autoptr(GArray) second = new_answer(outputs, count);
    if (!rv_graph_run_at(call, place, (void *)first->data, count, NULL))
        return NULL;
    const gint64 start = g_get_monotonic_time();
    const gboolean done = rv_graph_run_at(call, place, (void *)second->data, count, NULL);
    *time = g_get_monotonic_time() - start;
    return done ? g_steal_pointer(&second) : NULL;
}

/* NULL if a run has failed, which may not happen again. */
static const char *judge_card(const RvGraphCall *call, const RvTensor *outputs, int count)
{
    gint64 card_time, processor_time;
    g_autoptr(GArray) found = time_run(call, RV_ON_CARD, outputs, count, &card_time);
    g_autoptr(GArray) usual = found ? time_run(call, RV_ON_PROCESSOR, outputs, count, &processor_time) : NULL;
    if (!usual)
        return NULL;
    if (card_time >= processor_time && rv_device_card_use() != RV_CARD_EVEN_IF_SLOWER)
        return FAILED;
    g_autoptr(GArray) exact = new_answer(outputs, count);
    if (!rv_graph_run_at(call, RV_IN_FLOATS, (void *)exact->data, count, NULL))
        return NULL;
    for (int i = 0; i < count; i++)
        if (!is_close(&g_array_index(found, RvTensor, i), &g_array_index(exact, RvTensor, i)))
            return FAILED;
    return PASSED;
}

static void try_card(const RvGraphCall *call, RvKey key, const RvTensor *outputs, int count)
{
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    const char *so_far = rv_verdict_find(key);
    const gboolean is_new = !so_far || g_str_equal(so_far, UNTRIED);
    if (!is_new && !g_str_equal(so_far, BEGUN))
        return;
    rv_verdict_keep(key, is_new ? BEGUN : BEGUN_TWICE);
    const char *verdict = judge_card(call, outputs, count);
    if (g_strcmp0(verdict, PASSED) == 0)
        rv_verdict_keep(key_of_verdict(call->graph), PASSED);
    if (verdict)
        rv_verdict_keep(key, verdict);
    else if (rv_check_not_cancelled(NULL))
        rv_verdict_keep_for_now(key, FAILED);
    else
        rv_verdict_keep(key, is_new ? UNTRIED : BEGUN);
}

static gboolean run_on_card(const RvGraphCall *call, RvTensor *outputs, int count, GError **fault)
{
    if (!may_use_card())
        return FALSE;
    const RvKey key = key_of_trial(call);
    if (!has_passed(key))
        try_card(call, key, outputs, count);
    if (!has_passed(key))
        return FALSE;
    if (rv_graph_run_at(call, RV_ON_CARD, outputs, count, fault))
        return TRUE;
    for (int i = 0; i < count; i++)
        rv_tensor_clear(&outputs[i]);
    return FALSE;
}

gboolean rv_graph_run(const RvGraph *graph, const RvTensor *inputs, int n_inputs, RvTensor *outputs,
                      int n_outputs, GError **error)
{
    const RvGraphCall call = {graph, inputs, n_inputs};
    g_autoptr(GError) fault = NULL;
    if (run_on_card(&call, outputs, n_outputs, &fault))
        return TRUE;
    if (!rv_graph_run_at(&call, RV_ON_PROCESSOR, outputs, n_outputs, error))
        return FALSE;
    /* Only now is it known that the input was not to blame. */
    if (fault)
        g_atomic_pointer_set(&card_fault, g_intern_string(fault->message));
    return TRUE;
}

static gpointer load(gpointer data)
{
    const RvGraphCall *call = data;
    RvNetSlot *slot =
        rv_graph_take(call, rv_graph_is_on_card(call->graph) ? RV_ON_CARD : RV_ON_PROCESSOR, NULL);
    g_clear_pointer(&slot, rv_net_slot_release);
    return NULL;
}

GThread *rv_graph_preload(const RvGraphCall *call)
{
    return g_thread_new("relievo-loader", load, (gpointer)call);
}
