#include "rv-align.h"
#include "rv-filters.h"
#include "rv-stages.h"

/* For each cue. The opacity is the input before them. */
enum { NEARNESS, VARIANCE, PORTS_EACH };

typedef struct {
    float dissent;
    float scales[RV_MOST_CUES];
} Parameters;

typedef struct {
    RvImage *nearness, *variance;
} Cue;

static float mean_precision(const RvImage *variance)
{
    double sum = 0;
    for (gsize i = 0; i < rv_image_area(variance); i++)
        sum += 1 / sqrtf(variance->data[i] + 0.01f);
    return (float)(sum / (double)rv_image_area(variance));
}

/* What the leader's own error cannot explain of their difference must be the follower's error. It is measured
 * both around each pixel and over the whole picture. */
static void blame_dissent(const Cue *cue, const Cue *leader, const RvImage *weights, float dissent)
{
    const gsize area = rv_image_area(weights);
    g_autoptr(RvImage) excess = rv_image_new_like(weights, 1);
    double sum = 0, total = 1e-30;
    for (gsize i = 0; i < area; i++) {
        excess->data[i] = rv_square(RV_LEVELS * (cue->nearness->data[i] - leader->nearness->data[i])) -
                          leader->variance->data[i];
        sum += weights->data[i] * excess->data[i];
        total += weights->data[i];
    }
    g_autoptr(RvImage) around = rv_gaussian(excess, rv_image_length(excess, 0.5f));
    for (gsize i = 0; i < area; i++)
        cue->variance->data[i] += dissent * (rv_max(around->data[i], 0) + rv_max((float)(sum / total), 0));
}

static void follow(const Cue *cue, const Cue *leader, const RvImage *opacity, float dissent)
{
    g_autoptr(RvImage) weights = rv_image_copy(opacity);
    for (gsize i = 0; i < rv_image_area(weights); i++)
        weights->data[i] /= 400 + cue->variance->data[i];
    const RvAlignment alignment = rv_align(cue->nearness, leader->nearness, weights);
    rv_alignment_apply(alignment, cue->nearness);
    /* A cue is no surer for being squeezed to a leader that sees little relief. */
    rv_image_rescale(cue->variance, rv_square(rv_clamp(alignment.gain, 1, 100)), 0);
    blame_dissent(cue, leader, weights, dissent);
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    Cue cues[RV_MOST_CUES];
    int count = 0, leader = 0;
    float best = 0;
    for (int place = 0; place < RV_MOST_CUES; place++) {
        const RvImage *const *in = run->images + 1 + place * PORTS_EACH;
        RvImage **out = run->result->images + 1 + place * PORTS_EACH;
        if (!in[NEARNESS])
            continue;
        cues[count] =
            (Cue){out[NEARNESS] = rv_image_copy(in[NEARNESS]), out[VARIANCE] = rv_image_copy(in[VARIANCE])};
        rv_image_rescale(out[VARIANCE], rv_square(p->scales[place]), 0);
        const float precision = mean_precision(out[VARIANCE]);
        if (precision > best) {
            best = precision;
            leader = count;
        }
        count++;
    }
    for (int i = 0; i < count; i++) {
        if (i != leader)
            follow(&cues[i], &cues[leader], run->images[0], p->dissent);
        for (gsize pixel = 0; pixel < rv_image_area(cues[i].variance); pixel++)
            cues[i].variance->data[pixel] = rv_min(cues[i].variance->data[pixel], RV_SILENT_VARIANCE);
    }
    run->result->images[0] =
        count > 0 ? rv_image_ref(cues[leader].nearness) : rv_image_new_like(run->images[0], 1);
    return TRUE;
}

static gboolean reads(const void *parameters, int input, int output G_GNUC_UNUSED)
{
    return input == 0 || ((const Parameters *)parameters)->scales[(input - 1) / PORTS_EACH] > 0;
}

const RvStage *rv_calibration_stage_new(const RvStage *const *cues)
{
    static RvInput inputs[RV_MOST_PORTS] = {{"working.opacity"}};
    static RvOutput outputs[RV_MOST_PORTS] = {{"leader", N_("The leading cue"), RV_KIND_NEARNESS}};
    static RvParameter parameters[RV_MOST_CUES + 2] = {
        {"dissent", N_("Cost of dissent"),
         N_("k: how heavily a cue's unexplained difference from the leader counts against it."),
         RV_FIELD(NUMBER, dissent), RV_RANGE(5, 0, 20), .curved = TRUE}};
    static const RvStage stage = {
        .id = "calibration",
        .title = N_("Calibration"),
        .summary = N_("Brings every cue to the scale of the surest, and turns its evidence into a variance "
                      "that matches its real error."),
        .equation = "D′ = a D + b;  V′ = V + k max(0, (D′ − D_leader)² − V_leader)",
        .weakness = N_("Where the leader is wrong and sure, the cues that know better are blamed."),
        .inputs = inputs,
        .outputs = outputs,
        .parameters = parameters,
        .parameters_size = sizeof(Parameters),
        .reads = reads,
        .run = run,
    };
    for (int cue = 0; cues[cue]; cue++) {
        const char *id = cues[cue]->id, *title = rv_cue_title(cues[cue]);
        const int port = 1 + cue * PORTS_EACH;
        inputs[port + NEARNESS] = (RvInput){rv_lasting_text("%s.nearness", id), .optional = TRUE};
        inputs[port + VARIANCE] = (RvInput){rv_lasting_text("%s.variance", id), .optional = TRUE};
        outputs[port + NEARNESS] =
            (RvOutput){rv_lasting_text("%s-aligned", id), rv_lasting_text(_("%s, aligned"), title),
                       RV_KIND_NEARNESS, .only_with = RV_BIT(port)};
        outputs[port + VARIANCE] =
            (RvOutput){rv_lasting_text("%s-variance", id), rv_lasting_text(_("%s, variance"), title),
                       RV_KIND_VARIANCE, RV_UNIT_VARIANCE, .only_with = RV_BIT(port)};
        parameters[1 + cue] =
            (RvParameter){id,
                          rv_lasting_text(_("Error: %s"), title),
                          N_("Multiplies the deviation that this cue reports. At 0 the cue is left out."),
                          RV_PARAMETER_NUMBER,
                          offsetof(Parameters, scales) + cue * sizeof(float),
                          RV_RANGE(1, 0, 20),
                          .curved = TRUE};
    }
    return &stage;
}
