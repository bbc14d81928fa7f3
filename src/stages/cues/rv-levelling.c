#include "rv-levelling.h"

#include "rv-further-opinion.h"
#include "rv-network-cue.h"
#include "rv-resample.h"
#include "rv-turn.h"

float rv_levelling_angle(const RvImage *colour, float roll, float least_roll)
{
    /* The box round a turned strip would be mostly empty, and grow with the square of its length. */
    const gboolean is_strip = MAX(colour->width, colour->height) > 4 * MIN(colour->width, colour->height);
    if (is_strip || fabsf(roll) < least_roll)
        return 0;
    /* Where the head is unsure, it leans towards level, and tells only a fraction of the roll. It can bear
     * being turned somewhat too far. */
    return copysignf(rv_max(fabsf(roll), rv_min(4 * fabsf(roll), RV_PI / 4)), roll);
}

static float angle_of(const RvRun *run)
{
    const RvFirstLook *look = rv_first_look_of(run->inputs[RV_FURTHER_FIRST]);
    return look ? look->angle : 0;
}

RvImage *rv_level_view(const RvRun *run)
{
    const RvImage *colour = run->images[RV_FURTHER_COLOUR];
    if (angle_of(run) == 0)
        return rv_image_ref(colour);
    int width, height;
    rv_turned_size(colour, angle_of(run), &width, &height);
    return rv_turn(colour, -angle_of(run), width, height, 0.5f);
}

RvImage *rv_turn_back(const RvRun *run, const RvImage *seen)
{
    const RvImage *colour = run->images[RV_FURTHER_COLOUR];
    if (angle_of(run) == 0)
        return rv_image_resize_like(seen, colour);
    int width, height;
    rv_turned_size(colour, angle_of(run), &width, &height);
    g_autoptr(RvImage) sized = rv_image_resize(seen, width, height, RV_FILTER_LINEAR);
    return rv_turn(sized, angle_of(run), colour->width, colour->height, NAN);
}

float rv_level_say(const RvRun *run)
{
    return angle_of(run) == 0 ? 1 : 4;
}
