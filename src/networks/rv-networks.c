#include "rv-networks.h"

#include "rv-device.h"
#include "rv-graphs.h"
#include "rv-output-file.h"

enum { PATCH = 14, HEAD_PIXELS = 16, LONGEST_MODEL_SIDE = 4096 };

/* Depth Anything's own. Time grows with the square of the area, so a panorama gets less. */
enum { DEPTH_MODEL_SHORT_SIDE = 518, DEPTH_MODEL_LONGEST_SHAPE = 3 };

static const RvGraph backbone = {.name = "dinov2-small.onnx",
                                 .model = &rv_models[RV_DINOV2],
                                 .precision = RV_NET_QUICK,
                                 .is_worth_storing = TRUE};
static const RvGraph integer_backbone = {.name = "dinov2-small-int8.onnx",
                                         .model = &rv_models[RV_DINOV2],
                                         .precision = RV_NET_QUICK,
                                         .is_worth_storing = TRUE};
static const RvGraph accelerated_backbone = {.name = "dinov2-small.onnx",
                                             .model = &rv_models[RV_DINOV2],
                                             .precision = RV_NET_ACCELERATED,
                                             .is_worth_storing = TRUE};
/* In bfloat16 it would gain little, and its depth would have only 256 levels. */
static const RvGraph head = {.name = "head.onnx", .is_worth_storing = TRUE};
static const RvGraph base_backbone = {
    .name = "dinov2-base.onnx", .model = &rv_models[RV_DINOV2_BASE], .precision = RV_NET_QUICK};
static const RvGraph base_head = {.name = "base-head.onnx"};
static const RvGraph dpt = {.name = "dpt-large.onnx", .model = &rv_models[RV_DPT]};

enum { BASE_PATCHES = 432, DPT_CELL = 32, DPT_CELLS = 108 };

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

/* The input of a network that takes about @count squares of @side pixels, in the picture's shape. */
static RvImage *cut_into_cells(const RvImage *colour, int count, int side, RvModelInput input)
{
    const float aspect = (float)colour->width / (float)colour->height;
    const int rows = CLAMP(rv_round(sqrtf((float)count / aspect)), 2, count / 2),
              columns = MAX(2, rv_round((float)count / (float)rows));
    return rv_model_input(colour, columns * side, rows * side, input);
}

static const RvGraph *choose_backbone(void)
{
    return rv_device_is_accelerated()                     ? &accelerated_backbone
           : rv_device_arithmetic() == RV_ARITHMETIC_INT8 ? &integer_backbone
                                                          : &backbone;
}

void rv_networks_preload(void)
{
    g_thread_join(rv_graph_preload(&head));
    g_thread_join(rv_graph_preload(choose_backbone()));
}

RvImage *rv_features(const RvImage *colour, int patches, GError **error)
{
    g_autoptr(RvImage) pixels = cut_into_cells(colour, patches, PATCH, RV_INPUT_IMAGENET);
    /* The head is nearly always wanted next. */
    GThread *loader = rv_graph_preload(&head);
    g_autoptr(RvNetSlot) slot = rv_graph_take(choose_backbone(), error);
    const RvTensor input = rv_tensor_of_image("pixel_values", pixels);
    RvImage *features = slot ? run_for_image(slot->net, &input, 1, "features", error) : NULL;
    g_thread_join(loader);
    return features;
}

RvImage *rv_features_last_layer(const RvImage *features)
{
    RvImage *last = rv_image_new_like(features, RV_FEATURE_WIDTH);
    memcpy(last->data, rv_image_plane(features, features->channels - RV_FEATURE_WIDTH),
           rv_image_area(last) * RV_FEATURE_WIDTH * sizeof(float));
    return last;
}

gboolean rv_head(const RvImage *features, const RvImage *colour, RvHeadAnswer *answer, GError **error)
{
    g_autoptr(RvImage) picture =
        rv_model_input(colour, features->width * HEAD_PIXELS, features->height * HEAD_PIXELS, RV_INPUT_UNIT);
    const RvTensor inputs[] = {rv_tensor_of_image("features", features),
                               rv_tensor_of_image("picture", picture)};
    RvTensor outputs[] = {{.name = "nearness"}, {.name = "doubts"}, {.name = "roll"}};
    const gboolean done =
        rv_graph_run(&head, inputs, G_N_ELEMENTS(inputs), outputs, G_N_ELEMENTS(outputs), error);
    if (done) {
        const float *direction = outputs[2].values;
        *answer = (RvHeadAnswer){.nearness = rv_tensor_to_image(&outputs[0]),
                                 .doubts = rv_tensor_to_image(&outputs[1]),
                                 .roll = atan2f(direction[1], direction[0])};
    }
    for (gsize i = 0; i < G_N_ELEMENTS(outputs); i++)
        rv_tensor_clear(&outputs[i]);
    return done;
}

void rv_head_answer_clear(RvHeadAnswer *answer)
{
    g_clear_pointer(&answer->nearness, rv_image_unref);
    g_clear_pointer(&answer->doubts, rv_image_unref);
}

static RvImage *run_graph(const RvGraph *graph, const RvImage *image, GError **error)
{
    const RvTensor input = rv_tensor_of_image(NULL, image);
    g_autoptr(RvNetSlot) slot = rv_graph_take(graph, error);
    return slot ? run_for_image(slot->net, &input, 1, NULL, error) : NULL;
}

RvImage *rv_listed_model_depth(const RvModel *model, const RvImage *colour, GError **error)
{
    if (model == &rv_models[RV_DEPTH_ANYTHING]) {
        g_autofree char *path = rv_model_path(model);
        return rv_depth_model(path, RV_INPUT_IMAGENET, colour, error);
    }
    if (model == dpt.model) {
        g_autoptr(RvImage) pixels = cut_into_cells(colour, DPT_CELLS, DPT_CELL, RV_INPUT_CENTRED);
        return run_graph(&dpt, pixels, error);
    }
    g_assert(model == base_backbone.model);
    g_autoptr(RvImage) pixels = cut_into_cells(colour, BASE_PATCHES, PATCH, RV_INPUT_IMAGENET);
    g_autoptr(RvImage) features = run_graph(&base_backbone, pixels, error);
    return features ? run_graph(&base_head, features, error) : NULL;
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
