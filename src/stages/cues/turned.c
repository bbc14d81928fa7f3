#include "rv-levelling.h"
#include "rv-look.h"
#include "rv-network-cue.h"

typedef struct {
    float patches;
} Parameters;

static const RvParameter parameters[] = {RV_LOOK_PATCHES(0.5), {0}};

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    if (rv_first_look_of(run->inputs[RV_FURTHER_FIRST])->angle == 0) {
        rv_store_silence(run);
        run->result->images[RV_FURTHER_SEEN] = rv_image_new(1, 1, 3);
        return TRUE;
    }
    const RvImage *level = run->result->images[RV_FURTHER_SEEN] = rv_level_view(run);
    g_autoptr(RvImage) seen = rv_take_look(run, level, p->patches, error);
    if (!seen)
        return FALSE;
    g_autoptr(RvImage) opinion = rv_turn_back(run, seen);
    rv_store_opinion(run, opinion, (RvStanding){.blur = 1, .say = rv_level_say(run)});
    return TRUE;
}

const RvStageClass rv_turned_class = {
    .id = "turned",
    .title = N_("Turned look"),
    .summary =
        N_("Where the camera seems rolled, the network sees the picture again, turned until it is level."),
    .weakness = N_("A camera that looks straight down has no level."),
    .inputs = (const RvInput[]){RV_LOOK_INPUT_TABLE, {0}},
    .outputs = (const RvOutput[]){RV_FURTHER_OUTPUT_TABLE,
                                  {"seen", N_("What it sees"), RV_KIND_COLOUR, .own_shape = TRUE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .family = "network",
    .plan = rv_plan_look,
    .run = run,
};
