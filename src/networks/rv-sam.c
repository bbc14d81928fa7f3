#include "rv-sam.h"

#include "rv-model-input.h"
#include "rv-placement.h"
#include "rv-resample.h"

enum { MASKS, SCORES, POINTERS, PRESENCE, N_ANSWERS };
enum { NO_POINT = -1 };

static const RvGraph encoder = {"sam-encoder.onnx", &rv_models[RV_SAM], RV_NET_QUICK};
static const RvGraph attention = {"sam-attention.onnx", &rv_models[RV_SAM], RV_NET_QUICK};
static const RvGraph decoder = {"sam-decoder.onnx", &rv_models[RV_SAM], RV_NET_EXACT};
static const RvGraph memory_encoder = {"sam-memory.onnx", &rv_models[RV_SAM], RV_NET_EXACT};

gboolean rv_sam_encode(const RvImage *colour, int width, int height, RvImage *maps[RV_SAM_MAPS],
                       GError **error)
{
    g_autoptr(RvImage) pixels = rv_model_input(colour, width, height, RV_INPUT_IMAGENET);
    const RvTensor input = rv_tensor_of_image("picture", pixels);
    RvTensor outputs[RV_SAM_MAPS] = {{"features"}, {"eighth"}, {"quarter"}};
    /* The first click should not have to wait for it. */
    const RvGraphCall next = {&decoder};
    GThread *loader = rv_graph_preload(&next);
    const gboolean done = rv_graph_run(&encoder, &input, 1, outputs, RV_SAM_MAPS, error);
    g_thread_join(loader);
    for (int i = 0; i < RV_SAM_MAPS; i++) {
        maps[i] = done ? rv_tensor_to_image(&outputs[i]) : NULL;
        rv_tensor_clear(&outputs[i]);
    }
    return done;
}

static gpointer load_memory(gpointer unused G_GNUC_UNUSED)
{
    g_thread_join(rv_graph_preload(&(RvGraphCall){&memory_encoder}));
    return g_thread_join(rv_graph_preload(&(RvGraphCall){&attention}));
}

GThread *rv_sam_preload_memory(void)
{
    return g_thread_new("relievo-loader", load_memory, NULL);
}

gboolean rv_sam_decode(RvImage *const maps[RV_SAM_MAPS], const RvSamPrompt *prompt, RvSamAnswer *answer,
                       GError **error)
{
    /* The network has learnt to expect at least one point, and then one that is none. */
    const int count = MAX(prompt->n_points, 1) + 1;
    g_autofree float *places = g_new0(float, 2 * (gsize)count);
    g_autofree gint64 *labels = g_new(gint64, count);
    for (int i = 0; i < count; i++)
        labels[i] = i < prompt->n_points ? (int)prompt->points[i].label : NO_POINT;
    for (int i = 0; i < prompt->n_points; i++) {
        places[2 * i] = prompt->points[i].x;
        places[2 * i + 1] = prompt->points[i].y;
    }
    g_autoptr(RvImage) hint = prompt->hint ? rv_image_fit(prompt->hint, maps[RV_SAM_QUARTER])
                                           : rv_image_new_like(maps[RV_SAM_QUARTER], 1);
    float switches[] = {prompt->reminded != NULL, prompt->hint != NULL};
    const RvTensor inputs[] = {
        rv_tensor_of_image("features", prompt->reminded ? prompt->reminded : maps[RV_SAM_FEATURES]),
        rv_tensor_of_image("eighth", maps[RV_SAM_EIGHTH]),
        rv_tensor_of_image("quarter", maps[RV_SAM_QUARTER]),
        rv_tensor_of_image("hint", hint),
        {.name = "points", .rank = 2, .shape = {count, 2}, .values = places},
        {.name = "labels", .type = RV_TENSOR_INT64, .rank = 1, .shape = {count}, .values = labels},
        {.name = "switches", .rank = 1, .shape = {2}, .values = switches},
    };
    RvTensor answers[N_ANSWERS] = {{"masks"}, {"scores"}, {"pointers"}, {"presence"}};
    const gboolean done = rv_graph_run(&decoder, inputs, G_N_ELEMENTS(inputs), answers, N_ANSWERS, error);
    if (done) {
        answer->logits = rv_tensor_to_image(&answers[MASKS]);
        answer->presence = *(const float *)answers[PRESENCE].values;
        memcpy(answer->scores, answers[SCORES].values, sizeof answer->scores);
        memcpy(answer->pointers, answers[POINTERS].values, sizeof answer->pointers);
    }
    for (int i = 0; i < N_ANSWERS; i++)
        rv_tensor_clear(&answers[i]);
    return done;
}

static RvImage *run_for_image(const RvGraph *graph, const RvTensor *inputs, int n_inputs, GError **error)
{
    g_auto(RvTensor) output = {0};
    return rv_graph_run(graph, inputs, n_inputs, &output, 1, error) ? rv_tensor_to_image(&output) : NULL;
}

RvImage *rv_sam_memorise(const RvImage *features, const RvImage *logits, gboolean is_prompted,
                         gboolean is_present, GError **error)
{
    g_autoptr(RvImage) mask =
        rv_image_resize(logits, 16 * features->width, 16 * features->height, RV_FILTER_LINEAR);
    for (gsize i = 0; i < rv_image_area(mask); i++)
        mask->data[i] = !is_present   ? 0
                        : is_prompted ? (float)(mask->data[i] > 0)
                                      : 1 / (1 + expf(-mask->data[i]));
    float absent = !is_present;
    const RvTensor inputs[] = {rv_tensor_of_image("features", features),
                               rv_tensor_of_image("mask", mask),
                               {.name = "absent", .rank = 1, .shape = {1}, .values = &absent}};
    return run_for_image(&memory_encoder, inputs, G_N_ELEMENTS(inputs), error);
}

RvImage *rv_sam_remind(const RvImage *features, const RvSamMemory *memories, int count, GError **error)
{
    const int depth = memories[0].memory->channels;
    g_autoptr(RvImage) stack = rv_image_new_like(features, count * depth);
    g_autofree float *pointers = g_new(float, (gsize)count *RV_SAM_POINTER_LENGTH);
    g_autofree gint64 *ages = g_new(gint64, count);
    for (int i = 0; i < count; i++) {
        memcpy(rv_image_plane(stack, i * depth), memories[i].memory->data,
               depth * rv_image_area(stack) * sizeof(float));
        memcpy(pointers + i * RV_SAM_POINTER_LENGTH, memories[i].pointer,
               RV_SAM_POINTER_LENGTH * sizeof(float));
        ages[i] = memories[i].age;
    }
    const RvTensor inputs[] = {
        rv_tensor_of_image("features", features),
        {.name = "memories",
         .rank = 4,
         .shape = {count, depth, stack->height, stack->width},
         .values = stack->data},
        {.name = "pointers", .rank = 2, .shape = {count, RV_SAM_POINTER_LENGTH}, .values = pointers},
        {.name = "ages", .type = RV_TENSOR_INT64, .rank = 1, .shape = {count}, .values = ages},
    };
    return run_for_image(&attention, inputs, G_N_ELEMENTS(inputs), error);
}
