#include "rv-flows.h"
#include "rv-stages.h"

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    run->result->images[0] = rv_image_shrink(run->images[0], RV_CARRY_PIXELS / 4);
    return TRUE;
}

const RvStageClass rv_anchor_class = {
    .id = "anchor",
    .title = N_("Range reference"),
    .summary =
        N_("A small copy of the fused depth. At a few fixed places in a shot, it tells the key frames around "
           "it what range of depth they must leave room for."),
    .inputs = (const RvInput[]){{"fusion.nearness"}, {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Depth"), RV_KIND_NEARNESS, .is_stored = TRUE}, {0}},
    .run = run,
};
