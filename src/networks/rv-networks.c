#include "rv-networks.h"

#include "rv-key.h"
#include "rv-model-resources.h"
#include "rv-net.h"
#include "rv-output-file.h"
#include "rv-resample.h"

enum { PATCH = 14, HEAD_PIXELS = 16, LONGEST_MODEL_SIDE = 4096 };

/* Depth Anything's short side of 518, at 4:3. */
enum { DEPTH_MODEL_PATCHES = 37 * 49 };

typedef struct {
    GMutex lock;
    RvKey key;
    RvNet *net;
    int cell; /* Which of a depth model's sizes worked last. */
} Slot;

/* Call with the lock held. Returns whether the slot must be loaded for @key. */
static gboolean vacate(Slot *slot, RvKey key)
{
    if (slot->key != key) {
        g_clear_pointer(&slot->net, rv_net_free);
        slot->cell = 0;
    }
    slot->key = key;
    return !slot->net;
}

static RvImage *run_slot(Slot *slot, const RvImage *const *inputs, GError **error)
{
    RvImage *output = rv_net_run(slot->net, inputs, error);
    if (!output && rv_check_not_cancelled(NULL))
        g_clear_pointer(&slot->net, rv_net_free);
    return output;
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
    static const float mean[] = {0.485f, 0.456f, 0.406f}, deviation[] = {0.229f, 0.224f, 0.225f};
    RvImage *pixels = rv_image_resize(colour, width, height, RV_FILTER_CUBIC);
    for (int c = 0; c < 3; c++) {
        float *plane = rv_image_plane(pixels, c);
        const float offset = input == RV_INPUT_IMAGENET ? mean[c] : 0;
        const float gain = input == RV_INPUT_IMAGENET ? 1 / deviation[c] : input == RV_INPUT_BYTES ? 255 : 1;
        for (gsize i = 0; i < rv_image_area(pixels); i++)
            plane[i] = (rv_clamp(plane[i], 0, 1) - offset) * gain;
    }
    return pixels;
}

/* The graph points into the published weights, and OpenVINO wants it beside them. */
static RvNet *load_backbone(const char *weights, GError **error)
{
    g_autoptr(GBytes) graph = shipped("dinov2-small.onnx");
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, graph);
    g_autofree char *folder = g_path_get_dirname(weights);
    g_autofree char *path = g_strdup_printf("%s/relievo-%.8s.onnx", folder, hash);
    if (!g_file_test(path, G_FILE_TEST_EXISTS) &&
        !rv_write_bytes(path, TRUE, g_bytes_get_data(graph, NULL), g_bytes_get_size(graph), error))
        return NULL;
    RvNet *net = rv_net_load(path, error);
    if (!net)
        rv_blame(error, path);
    return net;
}

static Slot head;

/* Call with the lock held. */
static RvNet *load_head(GError **error)
{
    if (!head.net) {
        g_autoptr(GBytes) graph = shipped("head.onnx");
        head.net = rv_net_load_bytes(graph, error);
    }
    return head.net;
}

static gpointer preload_head(gpointer unused)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&head.lock);
    load_head(NULL);
    return unused;
}

RvImage *rv_features(const RvImage *colour, int patches, GError **error)
{
    static Slot slot;
    g_autofree char *weights = rv_model_path(&rv_models[RV_DINOV2]);
    RvKey key = 0;
    if (!rv_model_check_installed(&rv_models[RV_DINOV2], error) || !rv_key_add_file(&key, weights, error))
        return NULL;
    int columns, rows;
    choose_grid(colour, patches, &columns, &rows);
    g_autoptr(RvImage) pixels = prepare(colour, columns * PATCH, rows * PATCH, RV_INPUT_IMAGENET);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&slot.lock);
    if (vacate(&slot, key)) {
        /* Loading uses one processor, and the head is nearly always wanted next. */
        GThread *helper = g_thread_new("relievo-head", preload_head, NULL);
        slot.net = load_backbone(weights, error);
        g_thread_join(helper);
    }
    return slot.net ? run_slot(&slot, (const RvImage *[]){pixels, NULL}, error) : NULL;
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
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&head.lock);
    return load_head(error) ? run_slot(&head, (const RvImage *[]){features, picture, NULL}, error) : NULL;
}

static RvImage *run_depth_model(Slot *slot, int cell, RvModelInput input, const RvImage *colour,
                                GError **error)
{
    int width, height, columns, rows;
    if (!rv_net_picture_size(slot->net, &width, &height, error))
        return NULL;
    if (MAX(width, height) > LONGEST_MODEL_SIDE) {
        rv_fail(error, RV_ERROR_FAILED, _("The model wants a picture of over %d pixels a side"),
                LONGEST_MODEL_SIDE);
        return NULL;
    }
    choose_grid(colour, DEPTH_MODEL_PATCHES, &columns, &rows);
    g_autoptr(RvImage) pixels = prepare(colour, width ? width : MAX(1, columns * PATCH / cell) * cell,
                                        height ? height : MAX(1, rows * PATCH / cell) * cell, input);
    RvImage *map = run_slot(slot, (const RvImage *[]){pixels, NULL}, error);
    if (map && (map->channels != 1 || MIN(map->width, map->height) < 2)) {
        rv_fail(error, RV_ERROR_FAILED, _("This is not a depth model: its output is not one map"));
        g_clear_pointer(&map, rv_image_unref);
    }
    return map;
}

RvImage *rv_depth_model(const char *path, RvModelInput input, const RvImage *colour, GError **error)
{
    /* Transformers take multiples of 14. Convolutional models refuse those, and take multiples of 32. */
    static const int cells[] = {PATCH, 32};
    static Slot slot;
    RvKey key = 0;
    RvImage *map = NULL;
    if (rv_check_readable(path, error) && rv_key_add_file(&key, path, error)) {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&slot.lock);
        for (gsize tries = 0; tries < G_N_ELEMENTS(cells); tries++) {
            g_clear_error(error);
            if (vacate(&slot, key) && !(slot.net = rv_net_load(path, error)))
                break;
            map = run_depth_model(&slot, cells[slot.cell], input, colour, error);
            if (slot.net)
                break;
            slot.cell = !slot.cell;
        }
    }
    if (!map)
        rv_blame(error, path);
    return map;
}
