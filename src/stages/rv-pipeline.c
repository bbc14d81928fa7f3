#include "rv-pipeline.h"

#include "rv-stages.h"

typedef struct {
    const RvStage *stage;
    gboolean is_cue;
    const RvStage *(*declare)(const RvStage *const *cues); /* Given the cues above it. */
} Entry;

static const Entry entries[] = {
    {.stage = &rv_source_stage},
    {.stage = &rv_bars_stage},
    {.stage = &rv_shots_stage},
    {.stage = &rv_working_stage},
    {.stage = &rv_guidance_stage},
    {.stage = &rv_features_stage},
    {.stage = &rv_network_stage, .is_cue = TRUE},
    {.stage = &rv_height_stage, .is_cue = TRUE},
    {.stage = &rv_defocus_stage, .is_cue = TRUE},
    {.stage = &rv_flow_stage},
    {.stage = &rv_motion_stage, .is_cue = TRUE},
    {.stage = &rv_colour_stage, .is_cue = TRUE},
    {.stage = &rv_retrieval_stage},
    {.stage = &rv_matching_stage},
    {.stage = &rv_regression_stage},
    {.stage = &rv_examples_stage, .is_cue = TRUE},
    {.stage = &rv_imported_stage, .is_cue = TRUE},
    {.stage = &rv_brush_stage},
    {.declare = rv_reliability_stage_new},
    {.declare = rv_calibration_stage_new},
    {.declare = rv_fusion_stage_new},
    {.stage = &rv_link_stage},
    {.stage = &rv_settled_stage},
    {.stage = &rv_steady_stage},
    {.stage = &rv_edges_stage},
    {.stage = &rv_depth_stage},
    {.stage = &rv_flicker_stage},
    {.stage = &rv_stereo_stage},
    {.stage = &rv_comfort_stage},
    {.stage = &rv_truth_stage},
    {.declare = rv_errors_stage_new},
};

static const RvStage *cues[RV_MOST_CUES + 1];

static gpointer assemble(gpointer data)
{
    const RvStage **stages = data;
    int n_cues = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(entries); i++) {
        stages[i] = entries[i].declare ? entries[i].declare(cues) : entries[i].stage;
        if (entries[i].is_cue) {
            g_assert(n_cues < RV_MOST_CUES);
            cues[n_cues++] = stages[i];
        }
    }
    return data;
}

RvPipeline rv_pipeline(void)
{
    static const RvStage *stages[G_N_ELEMENTS(entries) + 1];
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, assemble, (gpointer)stages);
}

RvPipeline rv_cues(void)
{
    rv_pipeline();
    return cues;
}

const char *rv_cue_title(const RvStage *cue)
{
    return _(cue->cue_title ? cue->cue_title : cue->title);
}

RvLayerId rv_layer_named(const char *name)
{
    const RvLayerId id = rv_pipeline_find_layer(rv_pipeline(), name);
    g_assert(id.stage);
    return id;
}

RvSetting rv_setting_named(const char *name)
{
    const RvSetting setting = rv_setting_find(rv_pipeline(), name, NULL);
    g_assert(setting.parameter);
    return setting;
}

double rv_number_named(const RvSettings *settings, const char *name)
{
    return rv_settings_number(settings, rv_setting_named(name));
}

gsize rv_film_cache_budget(const RvSettings *settings)
{
    return (gsize)(MAX(rv_number_named(settings, "working.megapixels"), 0.25) * 600) << 20;
}

gboolean rv_cue_has_posterior(const RvStage *cue)
{
    g_autofree char *name = g_strconcat(cue->id, ".posterior", NULL);
    return rv_pipeline_find_layer((const RvStage *[]){cue, NULL}, name).stage != NULL;
}

const char *rv_lasting_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
}
