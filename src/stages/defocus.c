#include "rv-filters.h"
#include "rv-measured-cue.h"

typedef struct {
    float spread;
    RvScaling scaling;
} Parameters;

static const RvParameter parameters[] = {
    {"spread", N_("Spread"),
     N_("The deviation of the Gaussian that carries sharpness from edges to their surroundings."),
     RV_FIELD(NUMBER, spread), RV_RANGE(1.2, 0, 8), .unit = RV_UNIT_SIZE, .curved = TRUE},
    RV_SCALING_PARAMETERS(20, 400, RV_UNIT_LEVELS),
    {0},
};

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    g_autoptr(RvImage) gradient = rv_gradient(run->images[0], 0);
    g_autoptr(RvImage) strength = rv_magnitude(gradient);
    rv_image_rescale(strength, 8 * RV_LEVELS, 0); /* The paper's Sobel kernel is not normalised. */
    RvImage *sharpness = rv_gaussian(strength, rv_image_length(strength, p->spread));
    run->result->images[RV_CUE_MEASUREMENT] = sharpness;
    rv_store_estimate(run->result, rv_estimate_from_measurement(sharpness, &p->scaling));
    return TRUE;
}

const RvStage rv_defocus_stage = {
    .id = "defocus",
    .title = N_("Defocus"),
    .summary =
        N_("The lens is focused on what is near, so sharp means near. The paper calls this accommodation."),
    .reference = "Li et al., eq. 4, 9, 24, 30",
    .inputs = (const RvInput[]){{"working.luminance"}, {0}},
    .outputs = (const RvOutput[]){RV_ESTIMATE_OUTPUTS,
                                  {"measurement", N_("Sharpness"), RV_KIND_AMOUNT, RV_UNIT_LEVELS},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .run = run,
};
