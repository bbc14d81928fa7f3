#include "rv-cues.h"
#include "rv-marks.h"
#include "rv-parallel.h"
#include "rv-stages.h"

/* The inputs are a group for each cue, and then the trust strokes. */
enum { NEARNESS, VARIANCE, WINNER, CONFLICT, FIRST_WEIGHT };

typedef struct {
    int rule;
    float floor, conflict;
    gboolean spares_cues;
    float trust[]; /* By cue. */
} Parameters;

static const RvChoice rules[] = {{"reliability", N_("By reliability (Li et al.)")},
                                 {"equal", N_("Equal weights")},
                                 {"calibrated", N_("By calibrated variance")},
                                 {0}};

static const RvParameter parameters[] = {
    {"rule", N_("Rule"),
     N_("Reliability weighs the suppressed cues by 1 / RV. Equal weights average the raw estimates. "
        "Calibrated weighs the aligned cues by 1 / their calibrated variance."),
     RV_FIELD(CHOICE, rule), .choices = rules},
    {"floor", N_("Variance floor"), N_("Added to every variance, since the height cue's can be 0."),
     RV_FIELD(NUMBER, floor), RV_RANGE(1, 0.01, 5000), .unit = RV_UNIT_VARIANCE, .curved = TRUE},
    {"conflict", N_("Uncertainty from conflict"),
     N_("How much of the cues' disagreement is added to the fused variance."), RV_FIELD(NUMBER, conflict),
     RV_RANGE(0, 0, 4), .curved = TRUE},
    {"spare-cues", N_("Skip weak cues"),
     N_("Leaves out motion, defocus and height while a network runs, unless you have changed their "
        "trust. Beside it they cost time and change little."),
     RV_FIELD(SWITCH, spares_cues)},
    {0},
};

static const RvOutput outputs[] = {
    {"nearness", N_("Fused depth"), RV_KIND_NEARNESS},
    {"variance", N_("Fused variance"), RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE},
    {"winner", N_("Cue with most weight"), RV_KIND_LABEL},
    {"conflict", N_("Conflict between cues"), RV_KIND_AMOUNT, .unit = RV_UNIT_LEVELS},
    {0},
};

static void constrain(const RvStage *stage, const RvSource *source G_GNUC_UNUSED, RvSettings *settings)
{
    if (((const Parameters *)rv_settings_of(settings, stage))->spares_cues)
        rv_spare_weak_cues(settings);
}

static int trust_input(const RvStage *stage)
{
    return stage->n_cues * RV_VOTE_INPUTS;
}

/* The first of the two inputs that the rule takes from a cue. */
static int vote_input(const RvStage *stage, const Parameters *p, int cue)
{
    const int group = cue * RV_VOTE_INPUTS;
    if (p->rule == RV_RULE_CALIBRATED)
        return group + RV_VOTE_CALIBRATED;
    if (p->rule == RV_RULE_RELIABILITY && rv_cue_has_posterior(stage->cues[cue]))
        return group + RV_VOTE_SUPPRESSED;
    return group + RV_VOTE_OWN;
}

static gboolean needs_input(const RvPlanning *planning, int input)
{
    const int cue = input / RV_VOTE_INPUTS;
    const int own_estimate = cue * RV_VOTE_INPUTS + RV_VOTE_OWN;
    /* Only a cue's own estimate says why the cue is absent. */
    if (input == trust_input(planning->stage) || input == own_estimate)
        return TRUE;
    const int vote = vote_input(planning->stage, planning->parameters, cue);
    return planning->inputs[own_estimate] && (input == vote + NEARNESS || input == vote + VARIANCE);
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    const RvStage *stage = planning->stage;
    const Parameters *p = planning->parameters;
    gboolean has_votes = FALSE, wants_estimate = FALSE;
    for (int cue = 0; cue < stage->n_cues; cue++) {
        const gboolean votes = planning->inputs[vote_input(stage, p, cue)] != NULL;
        planning->omits[FIRST_WEIGHT + cue] = !votes;
        has_votes |= votes;
        wants_estimate |= p->trust[cue] > 0 && !stage->cues[cue]->class->is_artists;
    }
    /* Only the calibrated rule is meant to make do with whatever is installed. */
    const gboolean is_missing = g_error_matches(planning->absence, RV_ERROR, RV_ERROR_MISSING);
    if (has_votes && (!is_missing || p->rule == RV_RULE_CALIBRATED))
        return TRUE;
    const char *cause =
        wants_estimate && planning->absence ? planning->absence->message : _("Every cue is turned off");
    return rv_fail(error, is_missing ? RV_ERROR_MISSING : RV_ERROR_FAILED, "%s", cause);
}

typedef struct {
    int cue;
    const float *nearness, *variance;
    float *weight;
} Vote;

typedef struct {
    const Parameters *p;
    Vote *votes;
    int count;
    RvImage *const *out;
} Fusing;

/* Eq. 34 and 35. */
RV_VECTORISED static void fuse_row(const void *job, int y)
{
    const Fusing *f = job;
    const int width = f->out[NEARNESS]->width;
    const gsize start = (gsize)y * width;
    const float variance_floor = f->p->floor, conflict_share = f->p->conflict;
    float *nearness = f->out[NEARNESS]->data + start;
    float *variance = f->out[VARIANCE]->data + start;
    float *winner = f->out[WINNER]->data + start;
    float *conflict = f->out[CONFLICT]->data + start;
    g_autofree float *total = g_new0(float, 2 * (gsize)width);
    float *largest = total + width;
    for (const Vote *vote = f->votes; vote < f->votes + f->count; vote++)
        for (int x = 0; x < width; x++)
            total[x] += vote->weight[start + x];
    for (const Vote *vote = f->votes; vote < f->votes + f->count; vote++) {
        const float *own = vote->nearness + start;
        const float *own_variance = vote->variance + start;
        const float cue = (float)vote->cue;
        float *weight = vote->weight + start;
#pragma omp simd
        for (int x = 0; x < width; x++) {
            weight[x] /= total[x];
            nearness[x] += weight[x] * own[x];
            variance[x] += weight[x] * weight[x] * (own_variance[x] + variance_floor);
            winner[x] += (float)(weight[x] > largest[x]) * (cue - winner[x]);
            largest[x] = rv_max(largest[x], weight[x]);
        }
    }
    for (const Vote *vote = f->votes; vote < f->votes + f->count; vote++)
        for (int x = 0; x < width; x++)
            conflict[x] +=
                vote->weight[start + x] * rv_square(RV_LEVELS * (vote->nearness[start + x] - nearness[x]));
    for (int x = 0; x < width; x++) {
        variance[x] += conflict_share * conflict[x];
        conflict[x] = sqrtf(conflict[x]);
    }
}

RV_VECTORISED static RvImage *weigh(const Parameters *p, const RvStage *cue, const RvImage *variance,
                                    const GArray *marks)
{
    RvImage *weight = rv_image_new_like(variance, 1);
    /* Equal weights would drown a map that the artist has chosen. */
    const gboolean equal = p->rule == RV_RULE_EQUAL && !cue->class->is_artists;
    const float trust = rv_max(p->trust[cue->n_cues], 1e-6f);
    const float share = !equal;
    const float added = equal ? RV_BLIND_VARIANCE : p->floor;
    for (gsize i = 0; i < rv_image_area(weight); i++)
        weight->data[i] = trust / (share * variance->data[i] + added);
    if (marks)
        rv_marks_weigh(marks, cue->id, weight);
    if (marks && cue->class->family && !g_str_equal(cue->class->family, cue->id))
        rv_marks_weigh(marks, cue->class->family, weight);
    return weight;
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const RvStage *stage = run->stage;
    const Parameters *p = run->parameters;
    const GArray *marks = rv_marks_of(run->inputs[trust_input(stage)]);
    RvImage **out = run->result->images;
    const RvImage *size = NULL;
    g_autofree Vote *votes = g_new(Vote, stage->n_cues);
    Fusing fusing = {.p = p, .votes = votes, .out = out};
    for (int cue = 0; cue < stage->n_cues; cue++) {
        const RvImage *const *in = run->images + vote_input(stage, p, cue);
        if (!in[NEARNESS])
            continue;
        size = out[FIRST_WEIGHT + cue] = weigh(p, stage->cues[cue], in[VARIANCE], marks);
        votes[fusing.count++] = (Vote){
            .cue = cue, .nearness = in[NEARNESS]->data, .variance = in[VARIANCE]->data, .weight = size->data};
    }
    g_assert(size);
    for (int output = 0; output < FIRST_WEIGHT; output++)
        out[output] = rv_image_new_like(size, 1);
    rv_parallel_rows(size->height, fuse_row, &fusing);
    return TRUE;
}

static void declare(RvStage *stage)
{
    g_autofree const char **titles = g_new0(const char *, stage->n_cues + 1);
    for (int i = 0; i < stage->n_cues; i++) {
        const RvStage *cue = stage->cues[i];
        titles[i] = rv_cue_title(cue);
        rv_stage_add_vote(stage, cue, (RvInput){.optional = TRUE});
        rv_stage_add_output(stage, (RvOutput){.id = rv_lasting_text("%s-weight", cue->id),
                                              .title = rv_lasting_text(_("%s, weight"), titles[i]),
                                              .kind = RV_KIND_WEIGHT});
        rv_stage_add_number(
            stage, (RvParameter){.id = cue->id,
                                 .label = rv_lasting_text(_("Trust: %s"), titles[i]),
                                 .help = N_("Multiplies this cue's weight. At 0 the cue is left out."),
                                 RV_RANGE(cue->class->is_artists, 0, 10),
                                 .curved = TRUE});
    }
    rv_stage_add_input(stage, (RvInput){.layer = "trust.cover", .optional = TRUE});
    rv_stage_label_output(stage, WINNER, titles);
}

const RvStageClass rv_fusion_class = {
    .id = "fusion",
    .title = N_("Fusion"),
    .summary = N_("Averages the cues, each weighted pixel by pixel by how far it can be trusted."),
    .equation = "D = Σ wᵢ Dᵢ,  wᵢ = (1 / Vᵢ) / Σ (1 / Vⱼ)",
    .symbols = N_("D: the fused nearness. Dᵢ: the nearness by cue i. Vᵢ: its variance. wᵢ: its weight."),
    .weakness = N_("These weights are the best only if the variances are true and the cues' errors are "
                   "independent."),
    .reference = "Li et al., eq. 34, 35",
    .outputs = outputs,
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .declare = declare,
    .constrain = constrain,
    .needs_input = needs_input,
    .plan = plan,
    .run = run,
};
