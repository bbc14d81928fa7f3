#include "rv-viewing.h"

RvScreen rv_screen_of(const RvSettings *settings)
{
    /* In the order of that parameter's choices. */
    static const RvScreen screens[] = {{1.2f, 2}, {0.15f, 0.35f}, {0.6f, 0.7f}, {10, 12}, {3, 2.5f}};
    return screens[(int)rv_settings_number(settings, rv_parameters()->comfort.screen)];
}

/* Between the two lines of sight. */
static double angle_to(RvScreen screen, double x, double parallax)
{
    const double reach = (RV_EYE_SEPARATION + parallax) / 2;
    return atan((x + reach) / screen.distance) - atan((x - reach) / screen.distance);
}

RvSight rv_sight_of(RvScreen screen, float across, float parallax)
{
    const float length = parallax / 100 * screen.width;
    const double angle = angle_to(screen, (across - 0.5f) * screen.width, length) - angle_to(screen, 0, 0);
    return (RvSight){length, (1 + length / RV_EYE_SEPARATION) / screen.distance,
                     (float)(angle * 180 / G_PI * 60)};
}
