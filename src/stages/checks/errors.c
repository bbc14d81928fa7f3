#include "rv-report.h"
#include "rv-spread.h"
#include "rv-stages.h"

/* After these come the fusion's own inputs, of which the plan keeps those that the fusion reads. */
enum { FUSED, TRUTH, FUSED_VARIANCE, STEADY, STEADY_VARIANCE, SHARPENED, FIRST_VOTE };
enum { SCORED_PIXELS = 80000 };

static RvImage *judge(const RvImage *truth, const RvImage *nearness, const RvImage *variance, RvScore *score)
{
    int width = truth->width, height = truth->height;
    rv_fit_area(&width, &height, SCORED_PIXELS);
    g_autoptr(RvImage) sample = rv_resize_known(truth, width, height);
    g_autoptr(RvImage) deviation = rv_image_copy(variance);
    for (gsize i = 0; i < rv_image_area(deviation); i++)
        deviation->data[i] = sqrtf(deviation->data[i]) / RV_LEVELS;
    rv_score(sample, nearness, deviation, score);
    RvImage *error = rv_image_copy(nearness);
    for (gsize i = 0; i < rv_image_area(error); i++)
        error->data[i] = RV_LEVELS * (error->data[i] * score->gain + score->offset - truth->data[i]);
    return error;
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const RvImage *const *in = run->images;
    RvReport *report = run->result->details = g_new0(RvReport, 1);
    run->result->free_details = g_free;
    run->result->images[0] =
        judge(in[TRUTH],
              in[in[SHARPENED] ? SHARPENED
                 : in[STEADY]  ? STEADY
                               : FUSED],
              in[in[STEADY] ? STEADY_VARIANCE : FUSED_VARIANCE], &report->entries[report->count++].score);
    for (int cue = 0; rv_cues()[cue]; cue++) {
        const int vote = rv_fusion_find_vote(run->present >> FIRST_VOTE, cue);
        if (vote < 0)
            continue;
        report->entries[report->count].cue = rv_cues()[cue];
        run->result->images[1 + cue] = judge(in[TRUTH], in[FIRST_VOTE + vote], in[FIRST_VOTE + vote + 1],
                                             &report->entries[report->count++].score);
    }
    return TRUE;
}

static gboolean survey(RvSurvey *survey, GError **error G_GNUC_UNUSED)
{
    for (int cue = 0; rv_cues()[cue]; cue++)
        survey->unmade |= rv_fusion_find_vote(survey->present >> FIRST_VOTE, cue) < 0 ? RV_BIT(1 + cue) : 0;
    return TRUE;
}

const RvStage *rv_errors_stage_new(const RvStage *const *cues)
{
    static RvInput inputs[RV_MOST_PORTS] = {{"fusion.nearness"},
                                            {"truth.nearness"},
                                            {"fusion.variance"},
                                            {"steady.nearness", .optional = TRUE},
                                            {"steady.variance", .optional = TRUE},
                                            {"edges.nearness", .optional = TRUE}};
    static RvOutput outputs[RV_MOST_CUES + 2] = {
        {"result", N_("Error of the result"), RV_KIND_SIGNED, RV_UNIT_LEVELS}};
    static const RvStage stage = {
        .id = "errors",
        .title = N_("Errors"),
        .summary = N_("How far the result and each cue lie from the truth, after the best scale and shift. "
                      "Red is too near."),
        .equation = "C = cov(D, D*) / (σ(D) σ(D*))",
        .reference = "Jeong et al., eq. 6",
        .inputs = inputs,
        .outputs = outputs,
        .is_diagnostic = TRUE,
        .survey = survey,
        .run = run,
    };
    for (int cue = 0; cues[cue]; cue++) {
        RvInput *votes = inputs + FIRST_VOTE + cue * RV_VOTE_INPUTS;
        rv_fusion_declare_votes(cues[cue], votes);
        for (int i = 0; i < RV_VOTE_INPUTS; i++)
            votes[i].shadows = TRUE;
        outputs[1 + cue] = (RvOutput){cues[cue]->id, rv_lasting_text(_("%s, error"), rv_cue_title(cues[cue])),
                                      RV_KIND_SIGNED, RV_UNIT_LEVELS};
    }
    return &stage;
}
