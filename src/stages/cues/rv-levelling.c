#include "rv-levelling.h"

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

/* Grey corners make the head believe that a picture is level, so it tells about a seventh of what is left. */
float rv_levelling_correction(float roll)
{
    const float noise = 3 * RV_PI / 180;
    return fabsf(roll) < noise ? 0 : rv_clamp(7 * roll, -RV_PI / 4, RV_PI / 4);
}

/* It is square, so that the head is compiled for one shape, whatever the angle. */
static int side_of_view(const RvImage *colour, float angle)
{
    int width, height;
    rv_turned_size(colour, angle, &width, &height);
    return MAX(width, height);
}

RvImage *rv_level(const RvImage *colour, float angle)
{
    const int side = side_of_view(colour, angle);
    return rv_turn(colour, -angle, side, side, 0.5f);
}

RvImage *rv_turn_back(const RvImage *seen, const RvImage *colour, float angle)
{
    const int side = side_of_view(colour, angle);
    g_autoptr(RvImage) sized = rv_image_resize(seen, side, side, RV_FILTER_LINEAR);
    return rv_turn(sized, angle, colour->width, colour->height, NAN);
}
