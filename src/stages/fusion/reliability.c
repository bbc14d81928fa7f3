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
    RvSuppressedCue cues[RV_MOST_CUES];
    int places[RV_MOST_CUES], count = 0;
    for (int place = 0; place < RV_MOST_CUES; place++) {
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

const RvStage *rv_reliability_stage_new(const RvStage *const *cues)
{
    static RvInput inputs[RV_MOST_PORTS] = {{"working.luminance"}};
    static RvOutput outputs[RV_MOST_PORTS];
    static const RvStage stage = {
        .id = "reliability",
        .title = N_("Reliability"),
        .summary = N_("Smooths each cue among similar neighbours, and adds their disagreement (SV) to the "
                      "cue's own variance (PV) to give RV."),
        .equation = "SV = Σ PS (D(q) − D(p))² / Σ PS;  RV = PV + SV",
        .weakness = N_("It measures whether a cue is consistent, not whether it is right. A smooth mistake "
                       "looks reliable."),
        .reference = "Li et al., eq. 28–33",
        .inputs = inputs,
        .outputs = outputs,
        .parameters = parameters,
        .parameters_size = sizeof(Parameters),
        .run = run,
    };
    RvInput *in = inputs + 1;
    RvOutput *out = outputs;
    for (; *cues; cues++) {
        if (!rv_cue_has_posterior(*cues))
            continue;
        const char *id = (*cues)->id, *title = _((*cues)->title);
        const guint64 present = RV_BIT(in - inputs);
        *in++ = (RvInput){rv_lasting_text("%s.nearness", id), .optional = TRUE};
        *in++ = (RvInput){rv_lasting_text("%s.posterior", id), .optional = TRUE};
        *in++ = (RvInput){rv_lasting_text("%s.variance", id), .optional = TRUE};
        *out++ = (RvOutput){rv_lasting_text("%s-suppressed", id), rv_lasting_text(_("%s, suppressed"), title),
                            RV_KIND_NEARNESS, .only_with = present};
        *out++ = (RvOutput){rv_lasting_text("%s-sv", id), rv_lasting_text(_("%s, SV"), title),
                            RV_KIND_VARIANCE, RV_UNIT_VARIANCE, .only_with = present};
        *out++ = (RvOutput){rv_lasting_text("%s-rv", id), rv_lasting_text(_("%s, RV"), title),
                            RV_KIND_VARIANCE, RV_UNIT_VARIANCE, .only_with = present};
    }
    return &stage;
}
