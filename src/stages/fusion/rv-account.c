#include "rv-account.h"

#include "rv-stages.h"

static RvLayerId made_layer(RvPlan *plan, const char *format, const RvStage *cue)
{
    g_autofree char *name = g_strdup_printf(format, cue->id);
    const RvLayerId id = rv_pipeline_find_layer(rv_pipeline(), name);
    return id.stage && rv_step_makes(rv_plan_add(plan, id, RV_FULL_SIZE), id.output) ? id : (RvLayerId){0};
}

int rv_find_trails(RvPlan *plan, RvTrail trails[RV_MOST_CUES])
{
    const RvStep *fusion = rv_plan_add(plan, rv_layer_named("fusion"), RV_FULL_SIZE);
    int count = 0;
    for (int place = 0; !fusion->absence && rv_cues()[place]; place++) {
        const RvStage *cue = rv_cues()[place];
        const int vote = rv_fusion_find_vote(fusion->present, place);
        if (vote < 0)
            continue;
        RvLayerId *layers = trails[count].layers;
        trails[count++].cue = cue;
        for (int i = 0; i < 2; i++)
            layers[RV_TERM_VOTE + i] =
                (RvLayerId){fusion->inputs[vote + i]->stage, fusion->input_outputs[vote + i]};
        layers[RV_TERM_MEASUREMENT] = made_layer(plan, "%s.measurement", cue);
        if (!layers[RV_TERM_MEASUREMENT].stage)
            layers[RV_TERM_MEASUREMENT] =
                made_layer(plan, cue == &rv_height_stage ? "%s.classes" : "%s.blur", cue);
        layers[RV_TERM_ESTIMATE] = made_layer(plan, "%s.nearness", cue);
        layers[RV_TERM_PV] = made_layer(plan, "%s.variance", cue);
        layers[RV_TERM_SV] = g_str_equal(layers[RV_TERM_VOTE].stage->id, "reliability")
                                 ? made_layer(plan, "reliability.%s-sv", cue)
                                 : (RvLayerId){0};
        layers[RV_TERM_WEIGHT] = made_layer(plan, "fusion.%s-weight", cue);
    }
    return count;
}

static const RvImage *output_named(const RvStage *cue, const RvResult *result, const char *id)
{
    int output = 0;
    while (!g_str_equal(cue->outputs[output].id, id))
        output++;
    return result->images[output];
}

void rv_cue_posterior(const RvSettings *settings, const RvStage *cue, const RvResult *result, float x,
                      float y, float probability[256])
{
    const RvImage *nearness = output_named(cue, result, "nearness");
    int column, row;
    rv_region_find_pixel(result->region, nearness->width, nearness->height, x, y, &column, &row);
    memset(probability, 0, 256 * sizeof *probability);
    if (cue->posterior && cue->posterior(rv_settings_of(settings, cue), result, column, row, probability))
        return;
    const float mean = RV_LEVELS * rv_image_at(nearness, 0, column, row),
                variance = rv_image_at(output_named(cue, result, "variance"), 0, column, row) + 0.1f;
    float total = 0;
    for (int level = 0; level < 256; level++)
        total += probability[level] = expf(-0.5f * rv_square((float)level - mean) / variance);
    for (int level = 0; level < 256; level++)
        probability[level] /= total;
}

static RvSetting switch_in(const char *stage, const RvStage *cue)
{
    const RvStage *owner = rv_layer_named(stage).stage;
    return (RvSetting){owner, rv_stage_find_parameter(owner, cue->id)};
}

/* A cue that only the fusion left out could still lead the calibration. */
void rv_cue_set_muted(RvSettings *settings, const RvSettings *usual, const RvStage *cue, gboolean muted)
{
    const RvSetting switches[] = {switch_in("fusion", cue), switch_in("calibration", cue)};
    for (gsize i = 0; i < G_N_ELEMENTS(switches); i++) {
        const double value = rv_settings_number(usual, switches[i]);
        if (muted || rv_settings_number(settings, switches[i]) == 0)
            rv_settings_set_number(settings, switches[i], muted ? 0 : value > 0 ? value : 1);
    }
}

gboolean rv_cue_is_muted(const RvSettings *settings, const RvStage *cue)
{
    return rv_settings_number(settings, switch_in("fusion", cue)) == 0;
}
