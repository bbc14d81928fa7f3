#include "rv-effort.h"
#include "rv-network-cue.h"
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
     RV_FIELD(COUNT, patches), RV_RANGE(RV_DEFAULT_PATCHES, RV_FEWEST_PATCHES, 2400), .curved = TRUE},
    {"photo-factor", N_("Factor for photos"),
     N_("A photo gets this many times as many patches as a video's frame at the standard effort."),
     RV_FIELD(NUMBER, photo_factor), RV_RANGE(1, 1, 2)},
    {0},
};

int rv_count_patches(const RvStep *working)
{
    const RvSettings *settings = working->plan->settings;
    const Parameters *p =
        rv_settings_of(settings, rv_pipeline_find_class(rv_settings_pipeline(settings), &rv_features_class));
    if (working->plan->source->is_video && !rv_effort_is_best(working))
        return p->patches;
    return rv_round((float)p->patches * p->photo_factor);
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    rv_key_add_number(&planning->key, rv_count_patches(planning->inputs[0]));
    g_autofree char *path = rv_model_path(&rv_models[RV_DINOV2]);
    return rv_model_check_usable(&rv_models[RV_DINOV2], error) &&
           rv_key_add_file(&planning->key, path, error);
}

static gboolean run(RvRun *run, GError **error)
{
    RvImage **out = run->result->images;
    if (!(out[ALL_LAYERS] = rv_features(run->images[0], rv_count_patches(run->step->inputs[0]), TRUE, error)))
        return FALSE;
    out[LAST_LAYER] = rv_features_last_layer(out[ALL_LAYERS]);
    return TRUE;
}

const RvStageClass rv_features_class = {
    .id = "features",
    .title = N_("Image features"),
    .summary = N_(
        "DINOv2 describes what each patch shows, once for all stages. Similar colours mean similar things."),
    .weakness = N_("A patch is about a thirtieth of the picture's width, so smaller things share one with "
                   "their background."),
    .reference = "Jeong et al., section 3.1",
    .inputs = (const RvInput[]){{"working.colour"}, {0}},
    .outputs = (const RvOutput[]){{"patches", N_("Last layer"), RV_KIND_FEATURES},
                                  {"layers", N_("Layers 3, 6, 9 and 12"), RV_KIND_FEATURES},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .plan = plan,
    .run = run,
};
