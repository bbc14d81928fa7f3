#include "rv-levelling.h"
#include "rv-look.h"
#include "rv-network-cue.h"

typedef struct {
    float patches;
} Parameters;

static const RvParameter parameters[] = {RV_LOOK_PATCHES(0.5), {0}};

/* The first look does not know how wrong a roll makes it. But a turned picture, with its fewer patches and
 * grey corners, is only as sure as the first if the turn was needed. */
static float choose_say(float error, float first_error)
{
    return rv_min(8 * powf(first_error / error, 4), 16);
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const RvImage *colour = run->images[RV_FURTHER_COLOUR];
    const RvFirstLook *first = rv_first_look_of(run->inputs[RV_FURTHER_FIRST]);
    const float least_roll = rv_network_choices(run->step->inputs[RV_FURTHER_FIRST]).least_roll,
                angle = rv_levelling_angle(colour, first->roll, least_roll * RV_PI / 180);
    if (angle == 0) {
        rv_store_silence(run);
        run->result->images[RV_FURTHER_SEEN] = rv_image_new(1, 1, 3);
        return TRUE;
    }
    const RvImage *level = run->result->images[RV_FURTHER_SEEN] = rv_level(colour, angle);
    g_autoptr(RvImage) seen = rv_take_look(run, level, p->patches, error);
    if (!seen)
        return FALSE;
    g_autoptr(RvImage) opinion = rv_turn_back(seen, colour, angle);
    const float say = choose_say(rv_opinion_error(opinion), first->error);
    rv_store_opinion(run, opinion, (RvStanding){.blur = 1, .say = say});
    if (say > 3)
        rv_store_levelling(run->result, (RvLevelling){.angle = angle, .say = say / 2});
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
    .details = &rv_levelling_type,
    .family = "network",
    .plan = rv_plan_look,
    .run = run,
};
