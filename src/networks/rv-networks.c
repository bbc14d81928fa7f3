#include "rv-networks.h"

#include "rv-key.h"
#include "rv-litter.h"
#include "rv-model-resources.h"
#include "rv-net-pool.h"
#include "rv-output-file.h"
#include "rv-resample.h"

#include <glib/gstdio.h>

enum { PATCH = 14, HEAD_PIXELS = 16, LONGEST_MODEL_SIDE = 4096 };

/* Depth Anything's own. Time grows with the square of the area, so a panorama gets less. */
enum { DEPTH_MODEL_SHORT_SIDE = 518, DEPTH_MODEL_LONGEST_SHAPE = 3 };

static RvImage *run_for_image(RvNet *net, const RvTensor *inputs, int n_inputs, const char *name,
                              GError **error)
{
    g_auto(RvTensor) output = {.name = name};
    if (!rv_net_run(net, inputs, n_inputs, &output, 1, error))
        return NULL;
    RvImage *image = rv_tensor_to_image(&output);
    if (!image)
        rv_fail(error, RV_ERROR_FAILED, _("The model's first output is not a map of 32-bit floats"));
    return image;
}

static GBytes *shipped(const char *name)
{
    /* GLib registers a resource when it is first asked for, and meanwhile gives NULL to other threads. */
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autofree char *path = g_strconcat("/org/relievo/models/", name, NULL);
    return g_resource_lookup_data(rv_models_get_resource(), path, 0, NULL);
}

static void choose_grid(const RvImage *colour, int patches, int *columns, int *rows)
{
    const float aspect = (float)colour->width / (float)colour->height;
    *rows = CLAMP(rv_round(sqrtf((float)patches / aspect)), 2, patches / 2);
    *columns = MAX(2, rv_round((float)patches / (float)*rows));
}

static RvImage *prepare(const RvImage *colour, int width, int height, RvModelInput input)
{
    static const struct {
        float mean[3], deviation[3];
    } scalings[] = {
        [RV_INPUT_IMAGENET] = {{0.485f, 0.456f, 0.406f}, {0.229f, 0.224f, 0.225f}},
        [RV_INPUT_UNIT] = {{0, 0, 0}, {1, 1, 1}},
        [RV_INPUT_BYTES] = {{0, 0, 0}, {1 / 255.0f, 1 / 255.0f, 1 / 255.0f}},
        [RV_INPUT_CENTRED] = {{0.5f, 0.5f, 0.5f}, {0.5f, 0.5f, 0.5f}},
    };
    RvImage *pixels = rv_image_resize(colour, width, height, RV_FILTER_CUBIC);
    for (int c = 0; c < 3; c++) {
        float *plane = rv_image_plane(pixels, c);
        const float offset = scalings[input].mean[c], gain = 1 / scalings[input].deviation[c];
        for (gsize i = 0; i < rv_image_area(pixels); i++)
            plane[i] = (rv_clamp(plane[i], 0, 1) - offset) * gain;
    }
    return pixels;
}

static gboolean place_graph(const char *path, GBytes *graph, GError **error)
{
    return g_file_test(path, G_FILE_TEST_EXISTS) ||
           rv_write_bytes(path, TRUE, g_bytes_get_data(graph, NULL), g_bytes_get_size(graph), error);
}

/* The copies can go at once, because what OpenVINO has mapped outlives their names. */
static RvNet *load_from_copy(const char *weights, GBytes *graph, GError **error)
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
    RvNet *net = is_placed ? rv_net_load(path, error) : NULL;
    for (gsize i = G_N_ELEMENTS(made); i-- > 0;) {
        g_remove(made[i]);
        rv_litter_forget(made[i]);
    }
    return net;
}

/* The graph points into the published weights. OpenVINO wants it beside them, and follows no link from there.
 */
static RvNet *load_backbone(const char *weights, GError **error)
{
    g_autoptr(GBytes) graph = shipped("dinov2-small.onnx");
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, graph);
    g_autofree char *folder = g_path_get_dirname(weights);
    g_autofree char *path = g_strdup_printf("%s/relievo-%.8s.onnx", folder, hash);
    const gboolean fits_beside =
        !g_file_test(weights, G_FILE_TEST_IS_SYMLINK) && place_graph(path, graph, NULL);
    RvNet *net = fits_beside ? rv_net_load(path, NULL) : NULL;
    if (!net && !(net = load_from_copy(weights, graph, error)))
        rv_blame(error, weights);
    return net;
}

/* Its net is NULL if it cannot be loaded. */
static RvNetSlot *take_head(GError **error)
{
    RvKey key = 0;
    rv_key_add_text(&key, "head.onnx");
    RvNetSlot *slot = rv_net_slot_take(key);
    if (!slot->net) {
        g_autoptr(GBytes) graph = shipped("head.onnx");
        slot->net = rv_net_load_bytes(graph, error);
    }
    return slot;
}

static gpointer preload_head(gpointer unused)
{
    rv_net_slot_release(take_head(NULL));
    return unused;
}

RvImage *rv_features(const RvImage *colour, int patches, GError **error)
{
    g_autofree char *weights = rv_model_path(&rv_models[RV_DINOV2]);
    RvKey key = 0;
    if (!rv_model_check_installed(&rv_models[RV_DINOV2], error) || !rv_key_add_file(&key, weights, error))
        return NULL;
    int columns, rows;
    choose_grid(colour, patches, &columns, &rows);
    g_autoptr(RvImage) pixels = prepare(colour, columns * PATCH, rows * PATCH, RV_INPUT_IMAGENET);
    rv_key_add_text(&key, "dinov2-small.onnx");
    g_autoptr(RvNetSlot) slot = rv_net_slot_take(key);
    if (!slot->net) {
        /* Loading uses one processor, and the head is nearly always wanted next. */
        GThread *helper = g_thread_new("relievo-head", preload_head, NULL);
        slot->net = load_backbone(weights, error);
        g_thread_join(helper);
    }
    const RvTensor input = rv_tensor_of_image("pixel_values", pixels);
    return slot->net ? run_for_image(slot->net, &input, 1, "features", error) : NULL;
}

RvImage *rv_features_last_layer(const RvImage *features)
{
    RvImage *last = rv_image_new_like(features, RV_FEATURE_WIDTH);
    memcpy(last->data, rv_image_plane(features, features->channels - RV_FEATURE_WIDTH),
           rv_image_area(last) * RV_FEATURE_WIDTH * sizeof(float));
    return last;
}

RvImage *rv_head(const RvImage *features, const RvImage *colour, GError **error)
{
    g_autoptr(RvImage) picture =
        prepare(colour, features->width * HEAD_PIXELS, features->height * HEAD_PIXELS, RV_INPUT_UNIT);
    const RvTensor inputs[] = {rv_tensor_of_image("features", features),
                               rv_tensor_of_image("picture", picture)};
    g_autoptr(RvNetSlot) slot = take_head(error);
    return slot->net ? run_for_image(slot->net, inputs, G_N_ELEMENTS(inputs), "depth", error) : NULL;
}

static int model_side(const RvImage *colour, int side, int cell)
{
    const float shorter = (float)MIN(colour->width, colour->height),
                longer = (float)MAX(colour->width, colour->height);
    const float scale =
        DEPTH_MODEL_SHORT_SIDE / shorter * sqrtf(rv_min(DEPTH_MODEL_LONGEST_SHAPE * shorter / longer, 1));
    return CLAMP(rv_round((float)side * scale / (float)cell), 2, LONGEST_MODEL_SIDE / cell) * cell;
}

static RvImage *run_depth_model(RvNet *net, int cell, RvModelInput input, const RvImage *colour,
                                GError **error)
{
    int width, height;
    if (!rv_net_picture_size(net, &width, &height, error))
        return NULL;
    if (MAX(width, height) > LONGEST_MODEL_SIDE) {
        rv_fail(error, RV_ERROR_FAILED, _("The model wants a picture of over %d pixels a side"),
                LONGEST_MODEL_SIDE);
        return NULL;
    }
    g_autoptr(RvImage) pixels = prepare(colour, width ? width : model_side(colour, colour->width, cell),
                                        height ? height : model_side(colour, colour->height, cell), input);
    const RvTensor tensor = rv_tensor_of_image(NULL, pixels);
    RvImage *map = run_for_image(net, &tensor, 1, NULL, error);
    if (map && (map->channels != 1 || MIN(map->width, map->height) < 2)) {
        rv_fail(error, RV_ERROR_FAILED, _("This is not a depth model: its output is not one map"));
        g_clear_pointer(&map, rv_image_unref);
    }
    return map;
}

/* Transformers take multiples of 14. Convolutional models refuse those, and take multiples of 32. The slot's
 * note says which worked last. */
static RvImage *try_both_cells(RvKey key, const char *path, RvModelInput input, const RvImage *colour,
                               GError **error)
{
    static const int cells[] = {PATCH, 32};
    for (gsize tries = 0; tries < G_N_ELEMENTS(cells); tries++) {
        g_autoptr(RvNetSlot) slot = rv_net_slot_take(key);
        g_clear_error(error);
        if (!slot->net)
            slot->net = rv_net_load(path, error);
        if (!slot->net)
            return NULL;
        RvImage *map = run_depth_model(slot->net, cells[slot->note], input, colour, error);
        if (!rv_net_is_broken(slot->net))
            return map;
        slot->note = !slot->note;
    }
    return NULL;
}

RvImage *rv_depth_model(const char *path, RvModelInput input, const RvImage *colour, GError **error)
{
    RvKey key = 0;
    RvImage *map = NULL;
    if (rv_check_readable(path, error) && rv_key_add_file(&key, path, error))
        map = try_both_cells(key, path, input, colour, error);
    if (!map)
        rv_blame(error, path);
    return map;
}
