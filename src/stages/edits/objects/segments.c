#include "rv-sighting.h"
#include "rv-stages.h"

static gboolean run(RvRun *run, GError **error)
{
    g_autoptr(RvResult) maps = rv_encode_frame(run, run->frame, error);
    if (maps)
        run->result->images[0] = rv_image_ref(maps->images[RV_SAM_FEATURES]);
    return maps != NULL;
}

const RvStageClass rv_segments_class = {
    .id = "segments",
    .title = N_("Segment features"),
    .summary =
        N_("SAM 2.1 describes the picture once, so that it can answer each click at once. Like colours "
           "belong together."),
    .reference = "Ravi et al., 2024",
    .outputs = (const RvOutput[]){{"features", N_("Features"), RV_KIND_FEATURES}, {0}},
    .plan = rv_plan_using_sam,
    .run = run,
};
