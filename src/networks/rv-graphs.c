#include "rv-graphs.h"

#include "rv-litter.h"
#include "rv-model-resources.h"
#include "rv-output-file.h"

#include <glib/gstdio.h>

static GBytes *shipped(const char *name)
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

/* The copies can go at once, because what OpenVINO has mapped outlives their names. */
static RvNet *load_from_copy(const char *weights, GBytes *graph, RvNetPrecision precision, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("relievo-XXXXXX", error);
    if (!folder)
        return NULL;
    g_autofree char *name = g_path_get_basename(weights);
    g_autofree char *copy = g_build_filename(folder, name, NULL);
    g_autofree char *path = g_build_filename(folder, "graph.onnx", NULL);
    const char *const made[] = {folder, copy, path};
    for (gsize i = 0; i < G_N_ELEMENTS(made); i++)
        rv_litter_note(made[i]);
    g_autoptr(GFile) from = g_file_new_for_path(weights);
    g_autoptr(GFile) to = g_file_new_for_path(copy);
    const gboolean is_placed =
        g_file_copy(from, to, 0, NULL, NULL, NULL, error) && place_graph(path, graph, error);
    RvNet *net = is_placed ? rv_net_load(path, precision, error) : NULL;
    for (gsize i = G_N_ELEMENTS(made); i-- > 0;) {
        g_remove(made[i]);
        rv_litter_forget(made[i]);
    }
    return net;
}

/* OpenVINO wants a graph beside its weights, and follows no link from there. */
static RvNet *load_beside(const char *weights, GBytes *graph, RvNetPrecision precision, GError **error)
{
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, graph);
    g_autofree char *folder = g_path_get_dirname(weights);
    g_autofree char *path = g_strdup_printf("%s/relievo-%.8s.onnx", folder, hash);
    const gboolean fits_beside =
        !g_file_test(weights, G_FILE_TEST_IS_SYMLINK) && place_graph(path, graph, NULL);
    RvNet *net = fits_beside ? rv_net_load(path, precision, NULL) : NULL;
    if (!net && !(net = load_from_copy(weights, graph, precision, error)))
        rv_blame(error, weights);
    return net;
}

static RvNet *load_net(const RvGraph *graph, const char *weights, RvKey key, GError **error)
{
    g_autoptr(GBytes) bytes = shipped(graph->name);
    rv_key_add(&key, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    RvNet *net = graph->is_worth_storing ? rv_net_restore(key, graph->precision) : NULL;
    if (net)
        return net;
    net = weights ? load_beside(weights, bytes, graph->precision, error) : rv_net_load_bytes(bytes, error);
    if (net && graph->is_worth_storing)
        rv_net_store(net, key);
    return net;
}

RvNetSlot *rv_graph_take(const RvGraph *graph, GError **error)
{
    g_autofree char *weights = graph->model ? rv_model_path(graph->model) : NULL;
    RvKey key = 0;
    rv_key_add_text(&key, graph->name);
    rv_key_add_number(&key, graph->precision);
    if (weights && !(rv_model_check_installed(graph->model, error) && rv_key_add_file(&key, weights, error)))
        return NULL;
    g_autoptr(RvNetSlot) slot = rv_net_slot_take(key);
    if (!slot->net)
        slot->net = load_net(graph, weights, key, error);
    return slot->net ? g_steal_pointer(&slot) : NULL;
}

gboolean rv_graph_run(const RvGraph *graph, const RvTensor *inputs, int n_inputs, RvTensor *outputs,
                      int n_outputs, GError **error)
{
    g_autoptr(RvNetSlot) slot = rv_graph_take(graph, error);
    return slot && rv_net_run(slot->net, inputs, n_inputs, outputs, n_outputs, error);
}

static gpointer load(gpointer graph)
{
    RvNetSlot *slot = rv_graph_take(graph, NULL);
    g_clear_pointer(&slot, rv_net_slot_release);
    return NULL;
}

GThread *rv_graph_preload(const RvGraph *graph)
{
    return g_thread_new("relievo-loader", load, (gpointer)graph);
}
