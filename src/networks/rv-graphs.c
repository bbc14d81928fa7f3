#include "rv-graphs.h"

#include "rv-device.h"
#include "rv-model-resources.h"
#include "rv-output-file.h"
#include "rv-temporary-files.h"

#include <glib/gstdio.h>

GBytes *rv_shipped_model(const char *name)
{
    /* GLib registers a resource when it is first asked for, and meanwhile gives NULL to other threads. */
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autofree char *path = g_strconcat("/org/relievo/models/", name, NULL);
    return g_resource_lookup_data(rv_models_get_resource(), path, 0, NULL);
}

static gboolean place_graph(const char *path, GBytes *graph, GError **error)
{
    return g_file_test(path, G_FILE_TEST_EXISTS) ||
           rv_write_bytes(path, TRUE, g_bytes_get_data(graph, NULL), g_bytes_get_size(graph), error);
}

typedef struct {
    RvPlace place;
    RvNetOptions options;
    RvNetSlot *slot;
} Loading;

static gboolean load_file(const Loading *loading, const char *path, GError **error)
{
    if (loading->place == RV_ON_CARD)
        return (loading->slot->card_net = rv_card_net_load(path, error)) != NULL;
    return (loading->slot->net = rv_net_load(path, loading->options, error)) != NULL;
}

/* The copies can go at once, because what a runtime has mapped outlives their names. */
static gboolean load_from_copy(const Loading *loading, const char *weights, GBytes *graph, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("relievo-XXXXXX", error);
    if (!folder)
        return FALSE;
    g_autofree char *name = g_path_get_basename(weights);
    g_autofree char *copy = g_build_filename(folder, name, NULL);
    g_autofree char *path = g_build_filename(folder, "graph.onnx", NULL);
    const char *const made[] = {folder, copy, path};
    for (gsize i = 0; i < G_N_ELEMENTS(made); i++)
        rv_temporary_file_add(made[i]);
    g_autoptr(GFile) from = g_file_new_for_path(weights);
    g_autoptr(GFile) to = g_file_new_for_path(copy);
    const gboolean is_loaded = g_file_copy(from, to, 0, NULL, NULL, NULL, error) &&
                               place_graph(path, graph, error) && load_file(loading, path, error);
    for (gsize i = G_N_ELEMENTS(made); i-- > 0;) {
        g_remove(made[i]);
        rv_temporary_file_forget(made[i]);
    }
    return is_loaded;
}

/* Both runtimes want a graph beside its weights, and follow no link from there. */
static gboolean load_beside(const Loading *loading, const RvModel *model, GBytes *graph, GError **error)
{
    g_autofree char *weights = rv_model_path(model);
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, graph);
    g_autofree char *folder = g_path_get_dirname(weights);
    g_autofree char *path = g_strdup_printf("%s/relievo-%.8s.onnx", folder, hash);
    const gboolean fits_beside =
        !g_file_test(weights, G_FILE_TEST_IS_SYMLINK) && place_graph(path, graph, NULL);
    if (fits_beside && load_file(loading, path, NULL))
        return TRUE;
    /* Where there is no card, a copy would not help. */
    if (fits_beside && loading->place == RV_ON_CARD)
        return load_file(loading, path, error);
    return load_from_copy(loading, weights, graph, error) || rv_blame(error, weights);
}

static gboolean compile(const Loading *loading, const RvGraphCall *call, GBytes *bytes, GError **error)
{
    const RvGraph *graph = call->graph;
    if (graph->path)
        return load_file(loading, graph->path, error);
    if (graph->model)
        return load_beside(loading, graph->model, bytes, error);
    if (loading->place == RV_ON_CARD)
        return (loading->slot->card_net = rv_card_net_load_bytes(bytes, error)) != NULL;
    loading->slot->net = rv_net_load_bytes(bytes, loading->options, call->inputs,
                                           graph->has_fixed_shapes ? call->n_inputs : 0, error);
    return loading->slot->net != NULL;
}

static gboolean load(const RvGraphCall *call, RvPlace place, RvKey key, RvNetSlot *slot, GError **error)
{
    const RvGraph *graph = call->graph;
    const RvNetPrecision precision = place == RV_ON_PROCESSOR ? graph->precision : RV_NET_EXACT;
    const Loading loading = {place, {precision, graph->is_small}, slot};
    const gboolean in_integers =
        place == RV_ON_PROCESSOR && graph->integer_name && rv_device_arithmetic().integers;
    g_autoptr(GBytes) bytes =
        graph->name ? rv_shipped_model(in_integers ? graph->integer_name : graph->name) : NULL;
    if (bytes)
        rv_key_add(&key, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    const gboolean is_stored = graph->is_worth_storing && place == RV_ON_PROCESSOR;
    if (is_stored && (slot->net = rv_net_restore(key, loading.options)))
        return TRUE;
    if (!compile(&loading, call, bytes, error))
        return FALSE;
    if (is_stored)
        rv_net_store(slot->net, key);
    return TRUE;
}

gboolean rv_graph_key(const RvGraph *graph, RvKey *key, GError **error)
{
    rv_key_add_number(key, graph->precision);
    if (graph->path)
        return rv_check_readable(graph->path, error) && rv_key_add_revision(key, graph->path, error);
    rv_key_add_text(key, graph->name);
    g_autofree char *weights = graph->model ? rv_model_path(graph->model) : NULL;
    return !weights ||
           (rv_model_check_installed(graph->model, error) && rv_key_add_file(key, weights, error));
}

RvNetSlot *rv_graph_take(const RvGraphCall *call, RvPlace place, GError **error)
{
    RvKey key = place;
    if (!rv_graph_key(call->graph, &key, error))
        return NULL;
    for (int i = 0; call->graph->has_fixed_shapes && place != RV_ON_CARD && i < call->n_inputs; i++)
        rv_key_add(&key, call->inputs[i].shape, sizeof call->inputs[i].shape);
    g_autoptr(RvNetSlot) slot = rv_net_slot_take(key);
    if (!slot->net && !slot->card_net && !load(call, place, key, slot, error))
        return NULL;
    return g_steal_pointer(&slot);
}

gboolean rv_graph_run_at(const RvGraphCall *call, RvPlace place, RvTensor *outputs, int n_outputs,
                         GError **error)
{
    g_autoptr(RvNetSlot) slot = rv_check_not_cancelled(error) ? rv_graph_take(call, place, error) : NULL;
    if (!slot)
        return FALSE;
    if (place == RV_ON_CARD)
        return rv_card_net_run(slot->card_net, call->inputs, call->n_inputs, outputs, n_outputs, error);
    const gboolean done = rv_net_run(slot->net, call->inputs, call->n_inputs, outputs, n_outputs, error);
    /* It is wanted once, for a trial. */
    if (place == RV_IN_FLOATS)
        g_clear_pointer(&slot->net, rv_net_free);
    return done;
}
