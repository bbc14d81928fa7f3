#include "rv-marks.h"
#include "rv-parallel.h"
#include "rv-stages.h"

/* For each cue, as pairs of nearness and variance. The brush is the input after them. */
enum { OWN = 0, SUPPRESSED = 2, CALIBRATED = 4, INPUTS_EACH = RV_VOTE_INPUTS };
enum { NEARNESS, VARIANCE, WINNER, CONFLICT, FIRST_WEIGHT };
enum { RULE_RELIABILITY, RULE_EQUAL, RULE_CALIBRATED };

typedef struct {
    int rule;
    float floor, conflict;
    float trust[RV_MOST_CUES];
} Parameters;

static const RvChoice rules[] = {{"reliability", N_("By reliability (Li et al.)")},
                                 {"equal", N_("Equal weights")},
                                 {"calibrated", N_("By calibrated variance")},
                                 {0}};

static const RvParameter shared_parameters[] = {
    {"rule", N_("Rule"),
     N_("Reliability weighs the suppressed cues by 1 / RV. Equal weights average the raw estimates. "
        "Calibrated weighs the aligned cues by 1 / their calibrated variance."),
     RV_FIELD(CHOICE, rule), .choices = rules},
    {"floor", N_("Variance floor"), N_("Added to every variance, since the height cue's can be 0."),
     RV_FIELD(NUMBER, floor), RV_RANGE(1, 0.01, 5000), .unit = RV_UNIT_VARIANCE, .curved = TRUE},
    {"conflict", N_("Doubt from conflict"),
     N_("How much of the cues' disagreement is added to the fused variance."), RV_FIELD(NUMBER, conflict),
     RV_RANGE(0, 0, 4), .curved = TRUE},
};

static const RvOutput shared_outputs[] = {
    {"nearness", N_("Fused depth"), RV_KIND_NEARNESS},
    {"variance", N_("Fused variance"), RV_KIND_VARIANCE, RV_UNIT_VARIANCE},
    {"winner", N_("Which cue wins"), RV_KIND_LABEL},
    {"conflict", N_("Conflict between cues"), RV_KIND_AMOUNT, RV_UNIT_LEVELS},
};

static const RvStage *cues[RV_MOST_CUES];
static gboolean suppressed[RV_MOST_CUES];
static int n_cues;

/* The first of the two inputs that the rule takes from a cue. */
static int input_of(const Parameters *p, int cue)
{
    return cue * INPUTS_EACH + (p->rule == RULE_CALIBRATED                       ? CALIBRATED
                                : p->rule == RULE_RELIABILITY && suppressed[cue] ? SUPPRESSED
                                                                                 : OWN);
}

/* A cue's own estimate is always read, because only it says why the cue is absent. */
static gboolean reads(const void *parameters, int input, int output G_GNUC_UNUSED)
{
    const Parameters *p = parameters;
    const int cue = input / INPUTS_EACH;
    return cue == n_cues ||
           (p->trust[cue] > 0 && (input % INPUTS_EACH == OWN || input / 2 == input_of(p, cue) / 2));
}

static gboolean survey(RvSurvey *survey, GError **error)
{
    const Parameters *p = survey->parameters;
    gboolean any = FALSE;
    for (int cue = 0; cue < n_cues; cue++) {
        const gboolean present = (survey->present & RV_BIT(input_of(p, cue))) != 0;
        survey->unmade |= present ? 0 : RV_BIT(FIRST_WEIGHT + cue);
        any |= present;
    }
    /* Only the calibrated rule is meant to make do with whatever is installed. */
    const gboolean lacks = g_error_matches(survey->absence, RV_ERROR, RV_ERROR_MISSING);
    if (any && (!lacks || p->rule == RULE_CALIBRATED))
        return TRUE;
    gboolean wanted = FALSE;
    for (int cue = 0; cue < n_cues; cue++)
        wanted |= p->trust[cue] > 0 && !cues[cue]->is_artists;
    return rv_fail(error, lacks ? RV_ERROR_MISSING : RV_ERROR_FAILED, "%s",
                   wanted && survey->absence ? survey->absence->message : _("Every cue is turned off"));
}

typedef struct {
    int cue;
    const float *nearness, *variance;
    float *weight;
} Vote;

typedef struct {
    Parameters p;
    Vote votes[RV_MOST_CUES];
    int count;
    RvImage *const *out;
} Fusing;

/* Eq. 34 and 35. */
RV_VECTORISED static void fuse_row(const void *job, int y)
{
    const Fusing *f = job;
    const int width = f->out[NEARNESS]->width;
    const gsize start = (gsize)y * width;
    const float variance_floor = f->p.floor, doubt = f->p.conflict;
    float *nearness = f->out[NEARNESS]->data + start, *variance = f->out[VARIANCE]->data + start,
          *winner = f->out[WINNER]->data + start, *conflict = f->out[CONFLICT]->data + start;
    g_autofree float *total = g_new0(float, 2 * (gsize)width);
    float *largest = total + width;
    for (const Vote *vote = f->votes; vote < f->votes + f->count; vote++)
        for (int x = 0; x < width; x++)
            total[x] += vote->weight[start + x];
    for (const Vote *vote = f->votes; vote < f->votes + f->count; vote++) {
        const float *own = vote->nearness + start, *own_variance = vote->variance + start,
                    cue = (float)vote->cue;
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
        variance[x] += doubt * conflict[x];
        conflict[x] = sqrtf(conflict[x]);
    }
}

/* The brush is the last cue, because pushing and flattening start from what the others say. It takes all the
 * weight where it covers. */
static void add_brush(const GArray *marks, const RvImage *cover, RvImage **out)
{
    rv_marks_paint(marks, out[NEARNESS]);
    for (gsize i = 0; i < rv_image_area(cover); i++) {
        const float rest = 1 - cover->data[i];
        for (int cue = 0; cue < n_cues; cue++)
            if (out[FIRST_WEIGHT + cue])
                out[FIRST_WEIGHT + cue]->data[i] *= rest;
        out[VARIANCE]->data[i] *= rest * rest;
        out[WINNER]->data[i] = rest < 0.5f ? (float)n_cues : out[WINNER]->data[i];
    }
    out[FIRST_WEIGHT + n_cues] = rv_image_ref(cover);
}

RV_VECTORISED static RvImage *weigh(const Parameters *p, int cue, const RvImage *variance,
                                    const GArray *marks)
{
    RvImage *weight = rv_image_new_like(variance, 1);
    /* Equal weights would drown a map that the artist has chosen. */
    const gboolean equal = p->rule == RULE_EQUAL && !cues[cue]->is_artists;
    const float trust = rv_max(p->trust[cue], 1e-6f), share = !equal,
                added = equal ? RV_BLIND_VARIANCE : p->floor;
    for (gsize i = 0; i < rv_image_area(weight); i++)
        weight->data[i] = trust / (share * variance->data[i] + added);
    if (marks)
        rv_marks_weigh(marks, cues[cue]->id, weight);
    return weight;
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    const int brush = n_cues * INPUTS_EACH;
    const GArray *marks = run->inputs[brush] ? run->inputs[brush]->details : NULL;
    RvImage **out = run->result->images;
    const RvImage *size = NULL;
    Fusing fusing = {*p, .out = out};
    for (int cue = 0; cue < n_cues; cue++) {
        const RvImage *const *in = run->images + input_of(p, cue);
        if (!in[NEARNESS])
            continue;
        size = out[FIRST_WEIGHT + cue] = weigh(p, cue, in[VARIANCE], marks);
        fusing.votes[fusing.count++] = (Vote){cue, in[NEARNESS]->data, in[VARIANCE]->data, size->data};
    }
    g_assert(size);
    for (int output = 0; output < FIRST_WEIGHT; output++)
        out[output] = rv_image_new_like(size, 1);
    rv_parallel_rows(size->height, fuse_row, &fusing);
    if (marks)
        add_brush(marks, run->images[brush], out);
    return TRUE;
}

int rv_fusion_find_vote(guint64 present, int cue)
{
    for (int input = cue * INPUTS_EACH + CALIBRATED; input >= cue * INPUTS_EACH; input -= 2)
        if (present & RV_BIT(input + VARIANCE))
            return input;
    return -1;
}

void rv_fusion_declare_votes(const RvStage *cue, RvInput *in)
{
    static const char *const layers[INPUTS_EACH] = {"%s.nearness",
                                                    "%s.variance",
                                                    "reliability.%s-suppressed",
                                                    "reliability.%s-rv",
                                                    "calibration.%s-aligned",
                                                    "calibration.%s-variance"};
    for (int i = 0; i < INPUTS_EACH; i++)
        in[i] =
            (RvInput){rv_lasting_text(
                          layers[i / 2 == SUPPRESSED / 2 && !rv_cue_has_posterior(cue) ? i % 2 : i], cue->id),
                      .optional = TRUE};
}

const RvStage *rv_fusion_stage_new(const RvStage *const *all_cues)
{
    static RvInput inputs[RV_MOST_PORTS];
    static RvOutput outputs[RV_MOST_PORTS];
    static RvParameter parameters[G_N_ELEMENTS(shared_parameters) + RV_MOST_CUES + 1];
    static const char *titles[RV_MOST_CUES + 2];
    static const RvStage stage = {
        .id = "fusion",
        .title = N_("Fusion"),
        .summary = N_("Averages the cues, each weighted pixel by pixel by how far it can be trusted."),
        .equation = "D = Σ wᵢ Dᵢ,  wᵢ = (1 / Vᵢ) / Σ (1 / Vⱼ)",
        .weakness = N_("These weights are the best only if the variances are true and the cues' errors are "
                       "independent."),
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
    for (; all_cues[n_cues]; n_cues++) {
        const RvStage *cue = cues[n_cues] = all_cues[n_cues];
        const char *title = titles[n_cues] = rv_cue_title(cue);
        suppressed[n_cues] = rv_cue_has_posterior(cue);
        rv_fusion_declare_votes(cue, inputs + n_cues * INPUTS_EACH);
        outputs[FIRST_WEIGHT + n_cues] = (RvOutput){rv_lasting_text("%s-weight", cue->id),
                                                    rv_lasting_text(_("%s, weight"), title), RV_KIND_WEIGHT};
        parameters[G_N_ELEMENTS(shared_parameters) + n_cues] =
            (RvParameter){cue->id,
                          rv_lasting_text(_("Trust: %s"), title),
                          N_("Multiplies this cue's weight. At 0 the cue is left out."),
                          RV_PARAMETER_NUMBER,
                          offsetof(Parameters, trust) + n_cues * sizeof(float),
                          RV_RANGE(cue->is_artists, 0, 10),
                          .curved = TRUE};
    }
    titles[n_cues] = N_("Brush");
    inputs[n_cues * INPUTS_EACH] = (RvInput){"brush.cover", .optional = TRUE};
    outputs[FIRST_WEIGHT + n_cues] = (RvOutput){"brush-weight", N_("Brush, weight"), RV_KIND_WEIGHT,
                                                .only_with = RV_BIT(n_cues * INPUTS_EACH)};
    return &stage;
}
