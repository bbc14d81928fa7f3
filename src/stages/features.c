#include "rv-networks.h"
#include "rv-stages.h"

enum { LAST_LAYER, ALL_LAYERS };

typedef struct {
    int patches;
    float photo_factor;
} Parameters;

static const RvParameter parameters[] = {
    {"patches", N_("Patches"),
     N_("The picture is cut into about this many, whatever its shape. More are finer and slower."),
     RV_FIELD(COUNT, patches), RV_RANGE(RV_USUAL_PATCHES, 48, 2400), .curved = TRUE},
    {"photo-factor", N_("More for a photo"),
     N_("A photo gets this many times as many patches as a video's frame."), RV_FIELD(NUMBER, photo_factor),
     RV_RANGE(1, 1, 2)},
    {0},
};

static int count_patches(const Parameters *p, const RvSource *source)
{
    return source->is_video ? p->patches : rv_round((float)p->patches * p->photo_factor);
}

static gboolean survey(RvSurvey *survey, GError **error)
{
    rv_key_add_number(&survey->key, count_patches(survey->parameters, survey->source));
    g_autofree char *path = rv_model_path(&rv_models[RV_DINOV2]);
    return rv_model_check_installed(&rv_models[RV_DINOV2], error) &&
           rv_key_add_file(&survey->key, path, error);
}

static gboolean run(RvRun *run, GError **error)
{
    RvImage *layers = run->result->images[ALL_LAYERS] =
        rv_features(run->images[0], count_patches(run->parameters, run->source), error);
    if (layers)
        run->result->images[LAST_LAYER] = rv_features_last_layer(layers);
    return layers != NULL;
}

const RvStage rv_features_stage = {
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
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .survey = survey,
    .run = run,
};
