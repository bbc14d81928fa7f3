#include "rv-cues.h"
#include "rv-stages.h"
#include "rv-suppress.h"

/* For each cue. The luminance is the input before them. */
enum { NEARNESS, POSTERIOR, PV, INPUTS_EACH };
enum { SUPPRESSED, SV, RV, OUTPUTS_EACH };

typedef struct {
    float radius, sigma_space, sigma_luminance;
} Parameters;

/* The paper's 8 and 10 pixels are for 1080p, whose size is 1440. */
static const RvParameter parameters[] = {
    {"radius", N_("Radius"), N_("How far the neighbourhood reaches: 8 pixels at 1080p by default."),
     RV_FIELD(NUMBER, radius), RV_RANGE(0.556, 0, 3), .unit = RV_UNIT_SIZE, .curved = TRUE},
    {"sigma-space", N_("Spatial falloff"), N_("σd: neighbours count less from about this distance."),
     RV_FIELD(NUMBER, sigma_space), RV_RANGE(0.694, 0.05, 4), .unit = RV_UNIT_SIZE, .curved = TRUE},
    {"sigma-luminance", N_("Luminance falloff"),
     N_("σi: neighbours count less from about this difference. The paper's λ is σd / σi."),
     RV_FIELD(NUMBER, sigma_luminance), RV_RANGE(30, 1, 255), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {0},
};

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    const RvImage *luminance = run->images[0];
    const int groups = run->stage->n_outputs / OUTPUTS_EACH;
    g_autofree RvSuppressedCue *cues = g_new(RvSuppressedCue, groups);
    g_autofree int *places = g_new0(int, groups);
    int count = 0;
    for (int place = 0; place < groups; place++) {
        const RvImage *const *in = run->images + 1 + place * INPUTS_EACH;
        if (in[NEARNESS]) {
            places[count] = place;
            cues[count++] = (RvSuppressedCue){.nearness = in[NEARNESS], .posterior = in[POSTERIOR]};
        }
    }
    rv_suppress(luminance, (int)ceilf(rv_image_length(luminance, p->radius) - 0.05f),
                rv_image_length(luminance, p->sigma_space), p->sigma_luminance / RV_LEVELS, cues, count);

    for (int c = 0; c < count; c++) {
        RvImage **out = run->result->images + places[c] * OUTPUTS_EACH;
        out[SUPPRESSED] = cues[c].suppressed;
        out[SV] = cues[c].variance;
        out[RV] = rv_image_copy(run->images[1 + places[c] * INPUTS_EACH + PV]);
        for (gsize i = 0; i < rv_image_area(luminance); i++)
            out[RV]->data[i] += out[SV]->data[i];
    }
    return TRUE;
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    gboolean has_cues = FALSE;
    for (int output = 0; output < planning->stage->n_outputs; output++) {
        planning->omits[output] = !planning->inputs[1 + output / OUTPUTS_EACH * INPUTS_EACH];
        has_cues |= !planning->omits[output];
    }
    return has_cues || rv_fail(error, RV_ERROR_ABSENT, _("These settings do not make this layer"));
}

static void add_variance(RvStage *stage, const char *id, const char *title)
{
    rv_stage_add_output(
        stage, (RvOutput){.id = id, .title = title, .kind = RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE});
}

static void declare(RvStage *stage)
{
    static const char *const layers[INPUTS_EACH] = {"%s.nearness", "%s.posterior", "%s.variance"};
    for (RvPipeline cue = stage->cues; *cue; cue++) {
        if (!rv_cue_has_posterior(*cue))
            continue;
        const char *id = (*cue)->id, *title = rv_cue_title(*cue);
        for (int i = 0; i < INPUTS_EACH; i++)
            rv_stage_add_input(stage, (RvInput){.layer = rv_lasting_text(layers[i], id), .optional = TRUE});
        rv_stage_add_output(stage, (RvOutput){.id = rv_lasting_text("%s-suppressed", id),
                                              .title = rv_lasting_text(_("%s, suppressed"), title),
                                              .kind = RV_KIND_NEARNESS});
        add_variance(stage, rv_lasting_text("%s-sv", id), rv_lasting_text(_("%s, SV"), title));
        add_variance(stage, rv_lasting_text("%s-rv", id), rv_lasting_text(_("%s, RV"), title));
    }
}

const RvStageClass rv_reliability_class = {
    .id = "reliability",
    .title = N_("Reliability"),
    .summary = N_("Smooths each cue among similar neighbours, and adds their disagreement (SV) to the "
                  "cue's own variance (PV) to give RV."),
    .equation = "SV = Σ PS (D(q) − D(p))² / Σ PS;  RV = PV + SV",
    .symbols = N_("p: this pixel. q: its neighbours. D: the cue's depth. PS: how near and how alike in "
                  "brightness q is to p."),
    .weakness = N_("It measures whether a cue is consistent, not whether it is right. A smooth mistake "
                   "looks reliable."),
    .reference = "Li et al., eq. 28–33",
    .inputs = (const RvInput[]){{"working.luminance"}, {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .declare = declare,
    .plan = plan,
    .run = run,
};
