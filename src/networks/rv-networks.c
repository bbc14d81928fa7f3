#include "rv-networks.h"

#include "rv-graphs.h"
#include "rv-output-file.h"

enum { PATCH = 14, HEAD_PIXELS = 16, LONGEST_MODEL_SIDE = 4096 };

/* Depth Anything's own. Time grows with the square of the area, so a panorama gets less. */
enum { DEPTH_MODEL_SHORT_SIDE = 518, DEPTH_MODEL_LONGEST_SHAPE = 3 };

static const RvGraph backbone = {.name = "dinov2-small.onnx", .model = &rv_models[RV_DINOV2]};
static const RvGraph head = {.name = "head.onnx"};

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

static void choose_grid(const RvImage *colour, int patches, int *columns, int *rows)
{
    const float aspect = (float)colour->width / (float)colour->height;
    *rows = CLAMP(rv_round(sqrtf((float)patches / aspect)), 2, patches / 2);
    *columns = MAX(2, rv_round((float)patches / (float)*rows));
}

RvImage *rv_features(const RvImage *colour, int patches, GError **error)
{
    int columns, rows;
    choose_grid(colour, patches, &columns, &rows);
    g_autoptr(RvImage) pixels = rv_model_input(colour, columns * PATCH, rows * PATCH, RV_INPUT_IMAGENET);
    /* The head is nearly always wanted next. */
    GThread *loader = rv_graph_preload(&head);
    g_autoptr(RvNetSlot) slot = rv_graph_take(&backbone, error);
    g_thread_join(loader);
    const RvTensor input = rv_tensor_of_image("pixel_values", pixels);
    return slot ? run_for_image(slot->net, &input, 1, "features", error) : NULL;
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
        rv_model_input(colour, features->width * HEAD_PIXELS, features->height * HEAD_PIXELS, RV_INPUT_UNIT);
    const RvTensor inputs[] = {rv_tensor_of_image("features", features),
                               rv_tensor_of_image("picture", picture)};
    g_autoptr(RvNetSlot) slot = rv_graph_take(&head, error);
    return slot ? run_for_image(slot->net, inputs, G_N_ELEMENTS(inputs), "depth", error) : NULL;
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
    g_autoptr(RvImage) pixels =
        rv_model_input(colour, width ? width : model_side(colour, colour->width, cell),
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
            slot->net = rv_net_load(path, RV_NET_EXACT, error);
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
