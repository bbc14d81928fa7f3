#include "rv-filters.h"
#include "rv-measured-cue.h"

typedef struct {
    RvScaling scaling;
} Parameters;

static const RvParameter parameters[] = {RV_SCALING_PARAMETERS(0.2, 5, RV_UNIT_SIZE), {0}};

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    RvImage *speed = rv_magnitude(run->images[0]);
    run->result->images[RV_CUE_MEASUREMENT] = speed;
    rv_store_estimate(run->result, rv_estimate_from_measurement(speed, &p->scaling));
    return TRUE;
}

const RvStage rv_motion_stage = {
    .id = "motion",
    .title = N_("Motion"),
    .summary = N_("Near things cross the picture faster than far ones."),
    .reference = "Li et al., eq. 3, 8, 23, 30",
    .inputs = (const RvInput[]){{"flow.vectors"}, {0}},
    .outputs = (const RvOutput[]){RV_ESTIMATE_OUTPUTS,
                                  {"measurement", N_("Speed"), RV_KIND_AMOUNT, RV_UNIT_SIZE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .run = run,
};
