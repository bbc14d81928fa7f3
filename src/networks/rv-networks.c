#include "rv-networks.h"

#include "rv-placement.h"

static const RvGraph backbone = {.name = "dinov2-small.onnx",
                                 .integer_name = "dinov2-small-int8.onnx",
                                 .model = &rv_models[RV_DINOV2],
                                 .precision = RV_NET_QUICK,
                                 .is_worth_storing = TRUE};
/* In bfloat16 its depth would have only 256 levels. */
static const RvGraph head = {
    .name = "head.onnx", .has_fixed_shapes = TRUE, .is_worth_storing = TRUE, .is_small = TRUE};

void rv_networks_preload(void)
{
    g_thread_join(rv_graph_preload(&(RvGraphCall){&backbone}));
}

gboolean rv_networks_are_on_card(void)
{
    return rv_graph_is_on_card(&backbone);
}

/* Without their values. */
static void describe_head_inputs(int columns, int rows, RvTensor inputs[2])
{
    inputs[0] = (RvTensor){
        .name = "features", .rank = 4, .shape = {1, RV_FEATURE_LAYERS * RV_FEATURE_WIDTH, rows, columns}};
    inputs[1] = (RvTensor){
        .name = "picture", .rank = 4, .shape = {1, 3, RV_HEAD_PIXELS * rows, RV_HEAD_PIXELS * columns}};
}

RvImage *rv_features(const RvImage *colour, int patches, gboolean is_for_head, GError **error)
{
    const float aspect = (float)colour->width / (float)colour->height;
    const int rows = CLAMP(rv_round(sqrtf((float)patches / aspect)), 2, patches / 2);
    const int columns = MAX(2, rv_round((float)patches / (float)rows));
    RvTensor next[2];
    describe_head_inputs(columns, rows, next);
    const RvGraphCall next_call = {&head, next, G_N_ELEMENTS(next)};
    GThread *loader = is_for_head ? rv_graph_preload(&next_call) : NULL;
    g_autoptr(RvImage) pixels =
        rv_model_input(colour, columns * RV_PATCH_PIXELS, rows * RV_PATCH_PIXELS, RV_INPUT_IMAGENET);
    const RvTensor input = rv_tensor_of_image("pixel_values", pixels);
    g_auto(RvTensor) output = {.name = "features"};
    const gboolean done = rv_graph_run(&backbone, &input, 1, &output, 1, error);
    g_clear_pointer(&loader, g_thread_join);
    return done ? rv_tensor_to_image(&output) : NULL;
}

RvImage *rv_features_last_layer(const RvImage *features)
{
    RvImage *last = rv_image_new_unset(features->width, features->height, RV_FEATURE_WIDTH);
    memcpy(last->data, rv_image_plane(features, features->channels - RV_FEATURE_WIDTH),
           rv_image_area(last) * RV_FEATURE_WIDTH * sizeof(float));
    return last;
}

RvImage *rv_features_gaze(const RvImage *features)
{
    /* A weight for each channel of the last layer, and then the bias. */
    g_autoptr(GBytes) file = rv_shipped_model("gaze.f32");
    const float *weights = g_bytes_get_data(file, NULL);
    RvImage *gaze = rv_image_new_filled(features->width, features->height, weights[RV_FEATURE_WIDTH]);
    for (int c = 0; c < RV_FEATURE_WIDTH; c++) {
        const float *plane = rv_image_plane(features, features->channels - RV_FEATURE_WIDTH + c);
        for (gsize i = 0; i < rv_image_area(gaze); i++)
            gaze->data[i] += weights[c] * plane[i];
    }
    for (gsize i = 0; i < rv_image_area(gaze); i++)
        gaze->data[i] = 1 / (1 + expf(-gaze->data[i]));
    return gaze;
}

gboolean rv_head(const RvImage *features, const RvImage *colour, RvHeadAnswer *answer, GError **error)
{
    g_autoptr(RvImage) picture = rv_model_input(colour, features->width * RV_HEAD_PIXELS,
                                                features->height * RV_HEAD_PIXELS, RV_INPUT_UNIT);
    RvTensor inputs[2];
    describe_head_inputs(features->width, features->height, inputs);
    inputs[0].values = features->data;
    inputs[1].values = picture->data;
    RvTensor outputs[] = {{.name = "nearness"}, {.name = "log_error"}, {.name = "roll"}};
    const gboolean done =
        rv_graph_run(&head, inputs, G_N_ELEMENTS(inputs), outputs, G_N_ELEMENTS(outputs), error);
    if (done) {
        const float *direction = outputs[2].values;
        *answer = (RvHeadAnswer){.nearness = rv_tensor_to_image(&outputs[0]),
                                 .log_error = rv_tensor_to_image(&outputs[1]),
                                 .roll = atan2f(direction[1], direction[0])};
    }
    for (gsize i = 0; i < G_N_ELEMENTS(outputs); i++)
        rv_tensor_clear(&outputs[i]);
    return done;
}

void rv_head_answer_clear(RvHeadAnswer *answer)
{
    g_clear_pointer(&answer->nearness, rv_image_unref);
    g_clear_pointer(&answer->log_error, rv_image_unref);
}
