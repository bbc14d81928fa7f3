#include "rv-stages.h"

/* For each cue. Only cues with a posterior have the last two. */
enum { ESTIMATE, OWN_VARIANCE, SUPPRESSED, RELIABILITY, INPUTS_EACH };
enum { NEARNESS, VARIANCE, WINNER, CONFLICT, N_SHARED_OUTPUTS };
enum { CUE_WEIGHT, OUTPUTS_EACH };
enum { RULE_RELIABILITY, RULE_EQUAL };

typedef struct {
    int rule;
    float floor;
    float trust[RV_MOST_CUES];
} Parameters;

static const RvChoice rules[] = {
    {"reliability", N_("By reliability (Li et al.)")}, {"equal", N_("Equal weights")}, {0}};

static const RvParameter shared_parameters[] = {
    {"rule", N_("Rule"),
     N_("Reliability weighs the suppressed cues by 1 / RV. Equal weights average the raw estimates."),
     RV_FIELD(CHOICE, rule), .choices = rules},
    {"floor", N_("Variance floor"), N_("Added to every variance, since the height cue's can be 0."),
     RV_FIELD(NUMBER, floor), RV_RANGE(1, 0.01, 5000), .unit = RV_UNIT_VARIANCE, .curved = TRUE},
};

static const RvOutput shared_outputs[] = {
    {"nearness", N_("Fused depth"), RV_KIND_NEARNESS},
    {"variance", N_("Fused variance"), RV_KIND_VARIANCE, RV_UNIT_VARIANCE},
    {"winner", N_("Which cue wins"), RV_KIND_LABEL},
    {"conflict", N_("Conflict between cues"), RV_KIND_AMOUNT, RV_UNIT_LEVELS},
};

static gboolean suppressed[RV_MOST_CUES];

static gboolean reads(const void *parameters, int input, int output G_GNUC_UNUSED)
{
    const Parameters *p = parameters;
    const int cue = input / INPUTS_EACH;
    const gboolean wants_suppressed = suppressed[cue] && p->rule == RULE_RELIABILITY;
    return p->trust[cue] > 0 && (input % INPUTS_EACH < SUPPRESSED || wants_suppressed);
}

static gboolean survey(RvSurvey *survey, GError **error)
{
    if (survey->present)
        return TRUE;
    return rv_fail(error, RV_ERROR_FAILED, "%s",
                   survey->absence ? survey->absence->message : _("Every cue is turned off"));
}

typedef struct {
    int cue;
    const float *nearness, *variance;
    float *weight;
} Vote;

/* Eq. 34 and 35. */
static void fuse_pixel(const Parameters *p, const Vote *votes, int count, gsize i, RvImage *const *out)
{
    float total = 0, nearness = 0, variance = 0, conflict = 0;
    int winner = 0;
    for (int v = 0; v < count; v++)
        total += votes[v].weight[i] =
            p->trust[votes[v].cue] / (p->rule == RULE_EQUAL ? 1 : votes[v].variance[i] + p->floor);
    for (int v = 0; v < count; v++) {
        const float weight = votes[v].weight[i] /= total;
        nearness += weight * votes[v].nearness[i];
        variance += weight * weight * (votes[v].variance[i] + p->floor);
        winner = weight > votes[winner].weight[i] ? v : winner;
    }
    for (int v = 0; v < count; v++)
        conflict += votes[v].weight[i] * rv_square(votes[v].nearness[i] - nearness);
    out[NEARNESS]->data[i] = nearness;
    out[VARIANCE]->data[i] = variance;
    out[WINNER]->data[i] = (float)votes[winner].cue;
    out[CONFLICT]->data[i] = RV_LEVELS * sqrtf(conflict);
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    RvImage **out = run->result->images;
    const RvImage *size = NULL;
    Vote votes[RV_MOST_CUES];
    int count = 0;
    for (int cue = 0; cue < RV_MOST_CUES; cue++) {
        const RvImage *const *in = run->images + cue * INPUTS_EACH;
        if (!in[ESTIMATE])
            continue;
        size = in[ESTIMATE];
        RvImage *weight = out[N_SHARED_OUTPUTS + cue * OUTPUTS_EACH + CUE_WEIGHT] =
            rv_image_new_like(size, 1);
        votes[count++] = (Vote){cue, in[in[SUPPRESSED] ? SUPPRESSED : ESTIMATE]->data,
                                in[in[RELIABILITY] ? RELIABILITY : OWN_VARIANCE]->data, weight->data};
    }
    g_assert(size);
    for (int output = 0; output < N_SHARED_OUTPUTS; output++)
        out[output] = rv_image_new_like(size, 1);
    for (gsize i = 0; i < rv_image_area(size); i++)
        fuse_pixel(run->parameters, votes, count, i, out);
    return TRUE;
}

const RvStage *rv_fusion_stage_new(const RvStage *const *cues)
{
    static RvInput inputs[RV_MOST_PORTS];
    static RvOutput outputs[RV_MOST_PORTS];
    static RvParameter parameters[G_N_ELEMENTS(shared_parameters) + RV_MOST_CUES + 1];
    static const char *titles[RV_MOST_CUES + 1];
    static const RvStage stage = {
        .id = "fusion",
        .title = N_("Fusion"),
        .summary = N_("Averages the cues, each weighted pixel by pixel by how far it can be trusted."),
        .reference = "Li et al., eq. 34, 35",
        .inputs = inputs,
        .outputs = outputs,
        .parameters = parameters,
        .parameters_size = sizeof(Parameters),
        .reads = reads,
        .survey = survey,
        .run = run,
    };
    memcpy(outputs, shared_outputs, sizeof shared_outputs);
    memcpy(parameters, shared_parameters, sizeof shared_parameters);
    outputs[WINNER].labels = titles;
    for (int cue = 0; cues[cue]; cue++) {
        const char *id = cues[cue]->id, *title = _(cues[cue]->title);
        RvInput *in = inputs + cue * INPUTS_EACH;
        titles[cue] = cues[cue]->title;
        suppressed[cue] = rv_cue_has_posterior(cues[cue]);
        in[ESTIMATE] = in[SUPPRESSED] = (RvInput){rv_lasting_text("%s.nearness", id), .optional = TRUE};
        in[OWN_VARIANCE] = in[RELIABILITY] = (RvInput){rv_lasting_text("%s.variance", id), .optional = TRUE};
        if (suppressed[cue]) {
            in[SUPPRESSED].layer = rv_lasting_text("reliability.%s-suppressed", id);
            in[RELIABILITY].layer = rv_lasting_text("reliability.%s-rv", id);
        }
        outputs[N_SHARED_OUTPUTS + cue * OUTPUTS_EACH + CUE_WEIGHT] =
            (RvOutput){rv_lasting_text("%s-weight", id), rv_lasting_text(_("%s, weight"), title),
                       RV_KIND_WEIGHT, .only_with = RV_BIT(cue * INPUTS_EACH)};
        parameters[G_N_ELEMENTS(shared_parameters) + cue] =
            (RvParameter){id,
                          rv_lasting_text(_("Trust: %s"), title),
                          N_("Multiplies this cue's weight. At 0 the cue is left out."),
                          RV_PARAMETER_NUMBER,
                          offsetof(Parameters, trust) + cue * sizeof(float),
                          RV_RANGE(0, 0, 10),
                          .curved = TRUE};
    }
    return &stage;
}
