#include "rv-look.h"
#include "rv-network-cue.h"

enum { FEATURES = RV_FURTHER_INPUTS, MIRRORED };

static gboolean plan(RvPlanning *planning, GError **error)
{
    return rv_plan_look(planning, error) &&
           (planning->inputs[MIRRORED] ||
            rv_fail(error, RV_ERROR_ABSENT, _("The features have no second look")));
}

static gboolean run(RvRun *run, GError **error)
{
    const RvHeadOptions options = rv_network_choices(run->step->inputs[RV_FURTHER_FIRST]).head;
    g_autoptr(RvImage) reflection = rv_image_mirror(run->images[RV_FURTHER_COLOUR]);
    g_autoptr(RvImage) seen = rv_head_depth(reflection, run->images[MIRRORED], &options, NULL, error);
    if (!seen)
        return FALSE;
    g_autoptr(RvImage) opinion = rv_image_mirror(seen);
    /* With as many patches it is the first look's equal. */
    const RvStanding lesser = {.blur = 3, .say = options.second_say / (1.001f - options.second_say)};
    const gboolean is_lesser = rv_image_area(run->images[MIRRORED]) < rv_image_area(run->images[FEATURES]);
    rv_store_opinion(run, opinion, is_lesser ? lesser : (RvStanding){.say = 1});
    return TRUE;
}

const RvStageClass rv_mirrored_class = {
    .id = "mirrored",
    .title = N_("Mirrored look"),
    .summary =
        N_("The network sees the picture in a mirror. The scene is the same, but the mistakes are others."),
    .weakness = N_("What the network misunderstands, it mostly misunderstands both ways round."),
    .inputs = (const RvInput[]){RV_LOOK_INPUT_TABLE, {"features.mirrored", .optional = TRUE}, {0}},
    .outputs = (const RvOutput[]){RV_FURTHER_OUTPUT_TABLE, {0}},
    .family = "network",
    .plan = plan,
    .run = run,
};
