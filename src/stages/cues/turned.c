#include "rv-look.h"
#include "rv-network-cue.h"
#include "rv-turn.h"

typedef struct {
    float patches, least_roll;
} Parameters;

static const RvParameter parameters[] = {
    RV_LOOK_PATCHES(0.5),
    {"least-roll", N_("Least roll"), N_("A picture that seems rolled by less than this is not turned."),
     RV_FIELD(NUMBER, least_roll), RV_RANGE(7, 0, 180), .unit = N_("degrees")},
    {0},
};

/* Where the head is unsure, it leans towards level, and tells only a fraction of the roll. It can bear being
 * turned somewhat too far. */
static float choose_angle(float roll)
{
    return copysignf(rv_max(fabsf(roll), rv_min(4 * fabsf(roll), RV_PI / 4)), roll);
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const RvImage *colour = run->images[RV_FURTHER_COLOUR];
    const float roll = rv_first_look_of(run->inputs[RV_FURTHER_FIRST])->roll;
    /* The box round a turned strip would be mostly empty, and grow with the square of its length. */
    const gboolean is_strip = MAX(colour->width, colour->height) > 4 * MIN(colour->width, colour->height);
    if (is_strip || fabsf(roll) < p->least_roll * RV_PI / 180) {
        rv_store_silence(run);
        run->result->images[RV_FURTHER_SEEN] = rv_image_new(1, 1, 3);
        return TRUE;
    }
    const float angle = choose_angle(roll);
    int width, height;
    rv_turned_size(colour, angle, &width, &height);
    const RvImage *level = run->result->images[RV_FURTHER_SEEN] =
        rv_turn(colour, -angle, width, height, 0.5f);
    g_autoptr(RvImage) seen = rv_take_look(run, level, p->patches, error);
    if (!seen)
        return FALSE;
    g_autoptr(RvImage) opinion = rv_turn(seen, angle, colour->width, colour->height, NAN);
    /* The first look does not know how wrong a roll makes it. */
    rv_store_opinion(run, opinion, (RvStanding){.blur = 1, .say = 4});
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
