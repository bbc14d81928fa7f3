#include "rv-sighting.h"
#include "rv-stages.h"

static gboolean run(RvRun *run, GError **error)
{
    g_autoptr(RvResult) maps = rv_encode_frame(run, run->frame, error);
    /* The network's first answer takes twice as long as the later ones. */
    g_autoptr(RvResult) rehearsal =
        maps ? rv_sight_by_prompts(run, &(RvPrompt){RV_PROMPT_ADD, run->frame}, 1, NULL, error) : NULL;
    if (rehearsal)
        run->result->images[0] = rv_image_ref(maps->images[RV_SAM_FEATURES]);
    return rehearsal != NULL;
}

const RvStageClass rv_segments_class = {
    .id = "segments",
    .title = N_("Object features"),
    .summary = N_("SAM 2.1 describes the picture once, so that it can answer each click at once. Similar "
                  "colours belong together."),
    .reference = "Ravi et al., 2024",
    .outputs = (const RvOutput[]){{"features", N_("Features"), RV_KIND_FEATURES}, {0}},
    .plan = rv_plan_using_sam,
    .run = run,
};
