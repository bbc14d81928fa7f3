#include "rv-effort.h"
#include "rv-levelling.h"
#include "rv-look.h"
#include "rv-network-cue.h"

enum { FEATURES = RV_FURTHER_INPUTS, TURNED };

typedef struct {
    float patches, least_error;
} Parameters;

static const RvParameter parameters[] = {
    RV_LOOK_PATCHES(0.3),
    {"least-error", N_("Least error"),
     N_("At the standard effort this look is taken only if the first expects this error, in deviations of "
        "the depth."),
     RV_FIELD(NUMBER, least_error), RV_RANGE(0.26, 0, 1)},
    {0},
};

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    if (!rv_effort_is_best(run->step->inputs[RV_FURTHER_COLOUR]) &&
        rv_first_look_of(run->inputs[RV_FURTHER_FIRST])->error < p->least_error) {
        rv_store_silence(run);
        return TRUE;
    }
    const RvImage *colour = run->images[RV_FURTHER_COLOUR];
    const RvLevelling levelling = rv_levelling_of(run->inputs[TURNED]);
    g_autoptr(RvImage) level = rv_level(colour, levelling.angle);
    g_autoptr(RvImage) seen = rv_take_look(run, level, p->patches, error);
    if (!seen)
        return FALSE;
    g_autoptr(RvImage) opinion = rv_turn_back(seen, colour, levelling.angle);
    rv_store_opinion(run, opinion, (RvStanding){.blur = 3, .say = 0.5f * levelling.say});
    return TRUE;
}

const RvStageClass rv_coarse_class = {
    .id = "coarse",
    .title = N_("Coarse look"),
    .summary = N_("Where the first look is unsure, the network sees the picture again in larger patches, as "
                  "if from afar."),
    .weakness = N_("It misses small things."),
    .inputs = (const RvInput[]){RV_LOOK_INPUT_TABLE, {"turned.nearness", .optional = TRUE}, {0}},
    .outputs = (const RvOutput[]){RV_FURTHER_OUTPUT_TABLE, {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .family = "network",
    .plan = rv_plan_look,
    .run = run,
};
