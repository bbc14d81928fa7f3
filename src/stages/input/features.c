#include "rv-effort.h"
#include "rv-networks.h"
#include "rv-stages.h"

enum { LAST_LAYER, ALL_LAYERS, MIRRORED };

typedef struct {
    int patches;
    float photo_factor, second_look;
} Parameters;

static const RvParameter parameters[] = {
    {"patches", N_("Patches"),
     N_("The picture is cut into about this many, whatever its shape. More are finer and slower."),
     RV_FIELD(COUNT, patches), RV_RANGE(RV_DEFAULT_PATCHES, RV_FEWEST_PATCHES, 2400), .curved = TRUE},
    {"photo-factor", N_("More for a photo"),
     N_("A photo gets this many times as many patches as a video's frame at the standard effort."),
     RV_FIELD(NUMBER, photo_factor), RV_RANGE(1, 1, 2)},
    {"second-look", N_("Second look"),
     N_("A photo is seen again in a mirror, with this share of the patches. At the best effort it gets all, "
        "and so do a video's frames."),
     RV_FIELD(NUMBER, second_look), RV_RANGE(0, 0, 1)},
    {0},
};

static int count_patches(const Parameters *p, const RvSource *source, const RvStep *working)
{
    return source->is_video && !rv_effort_is_best(working) ? p->patches
                                                           : rv_round((float)p->patches * p->photo_factor);
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    rv_key_add_number(&planning->key,
                      count_patches(planning->parameters, planning->source, planning->inputs[0]));
    /* A film's key frames are averaged with their neighbours, which does as much. */
    planning->omits[MIRRORED] = ((const Parameters *)planning->parameters)->second_look == 0 ||
                                (planning->source->is_video && !rv_effort_is_best(planning->inputs[0]));
    g_autofree char *path = rv_model_path(&rv_models[RV_DINOV2]);
    return rv_model_check_usable(&rv_models[RV_DINOV2], error) &&
           rv_key_add_file(&planning->key, path, error);
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    RvImage **out = run->result->images;
    const int patches = count_patches(p, run->source, run->step->inputs[0]);
    if (!(out[ALL_LAYERS] = rv_features(run->images[0], patches, error)))
        return FALSE;
    out[LAST_LAYER] = rv_features_last_layer(out[ALL_LAYERS]);
    if (run->step->omits[MIRRORED])
        return TRUE;
    g_autoptr(RvImage) reflection = rv_image_mirror(run->images[0]);
    const int fewer = MAX(rv_round((float)p->patches * p->second_look), RV_FEWEST_PATCHES);
    out[MIRRORED] = rv_features(reflection, rv_effort_is_best(run->step->inputs[0]) ? patches : fewer, error);
    return out[MIRRORED] != NULL;
}

const RvStageClass rv_features_class = {
    .id = "features",
    .title = N_("Features"),
    .summary =
        N_("DINOv2 describes what each patch shows, once for all stages. Like colours mean like things."),
    .weakness = N_("A patch is about a thirtieth of the picture's width, so smaller things share one with "
                   "their background."),
    .reference = "Jeong et al., section 3.1",
    .inputs = (const RvInput[]){{"working.colour"}, {0}},
    .outputs = (const RvOutput[]){{"patches", N_("Last layer"), RV_KIND_FEATURES},
                                  {"layers", N_("Layers 3, 6, 9 and 12"), RV_KIND_FEATURES},
                                  {"mirrored", N_("Second look"), RV_KIND_FEATURES, .own_shape = TRUE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .plan = plan,
    .run = run,
};
