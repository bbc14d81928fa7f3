#include "rv-cue-layers.h"

/* The stage is NULL unless @plan makes it. */
static RvLayerId made_layer(RvPlan *plan, const RvStage *stage, const char *output)
{
    const RvLayerId id = rv_stage_find_layer(stage, output);
    return id.stage && rv_step_makes(rv_plan_add(plan, id, RV_FULL_SIZE), id.output) ? id : (RvLayerId){0};
}

static RvLayerId find_measurement(RvPlan *plan, const RvStage *cue)
{
    static const char *const outputs[] = {"measurement", "classes", "blur"};
    RvLayerId id = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(outputs) && !id.stage; i++)
        id = made_layer(plan, cue, outputs[i]);
    return id;
}

static RvCueLayers find_cue_layers(RvPlan *plan, const RvStage *fusion, const RvStage *cue,
                                   const RvInput *vote)
{
    g_autofree char *sv = g_strconcat(cue->id, "-sv", NULL);
    g_autofree char *weight = g_strconcat(cue->id, "-weight", NULL);
    return (RvCueLayers){.cue = cue,
                         .layers = {
                             [RV_TERM_MEASUREMENT] = find_measurement(plan, cue),
                             [RV_TERM_ESTIMATE] = made_layer(plan, cue, "nearness"),
                             [RV_TERM_PV] = made_layer(plan, cue, "variance"),
                             [RV_TERM_SV] = made_layer(plan, vote[0].from.stage, sv),
                             [RV_TERM_VOTE] = vote[0].from,
                             [RV_TERM_VARIANCE] = vote[1].from,
                             [RV_TERM_WEIGHT] = made_layer(plan, fusion, weight),
                         }};
}

RvCueLayers *rv_find_cue_layers(RvPlan *plan, int *count)
{
    const RvStep *step = rv_plan_add(plan, rv_layers()->fusion, RV_FULL_SIZE);
    const RvStage *fusion = step->stage;
    RvCueLayers *cues = g_new(RvCueLayers, fusion->n_cues);
    *count = 0;
    for (int cue = 0; !step->absence && cue < fusion->n_cues; cue++) {
        const int group = cue * RV_VOTE_INPUTS;
        const int vote = rv_find_vote(step->inputs + group);
        if (vote >= 0)
            cues[(*count)++] =
                find_cue_layers(plan, fusion, fusion->cues[cue], fusion->inputs + group + vote);
    }
    return cues;
}

static const RvImage *output_named(const RvStage *cue, const RvResult *result, const char *id)
{
    return result->images[rv_stage_find_layer(cue, id).output];
}

void rv_cue_posterior(const RvSettings *settings, const RvStage *cue, const RvResult *result, float x,
                      float y, float probability[256])
{
    const RvImage *nearness = output_named(cue, result, "nearness");
    int column, row;
    rv_region_find_pixel(result->region, nearness->width, nearness->height, x, y, &column, &row);
    memset(probability, 0, 256 * sizeof *probability);
    if (cue->class->posterior &&
        cue->class->posterior(rv_settings_of(settings, cue), result, column, row, probability))
        return;
    const float mean = RV_LEVELS * rv_image_at(nearness, 0, column, row);
    const float variance = rv_image_at(output_named(cue, result, "variance"), 0, column, row) + 0.1f;
    float total = 0;
    for (int level = 0; level < 256; level++)
        total += probability[level] = expf(-0.5f * rv_square((float)level - mean) / variance);
    for (int level = 0; level < 256; level++)
        probability[level] /= total;
}
