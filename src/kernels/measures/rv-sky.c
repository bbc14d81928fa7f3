#include "rv-sky.h"

#include "rv-geodesic.h"
#include "rv-statistics.h"

static float skyness(const RvImage *colour, gsize pixel)
{
    const float red = colour->data[pixel];
    const float green = rv_image_plane(colour, 1)[pixel];
    const float blue = rv_image_plane(colour, 2)[pixel];
    const float clear = rv_smoothstep(0.04f, 0.12f, blue - red) * rv_smoothstep(-0.04f, 0, blue - green) *
                        rv_smoothstep(0.3f, 0.45f, blue);
    const float overcast = rv_smoothstep(0.7f, 0.85f, blue) * rv_smoothstep(-0.04f, -0.01f, blue - red);
    return rv_max(clear, overcast);
}

/* A pale wall or desk has the sky's colour too. But a sky fills much of the top, and stays out of the bottom.
 */
static float plausibility(const RvImage *sky)
{
    const gsize band = (gsize)sky->width * MAX(sky->height / 10, 1);
    const gsize half = (gsize)sky->width * MAX(sky->height / 2, 1);
    const float top = rv_mean(sky->data, band), below = rv_mean(sky->data + rv_image_area(sky) - half, half);
    return rv_smoothstep(0.1f, 0.3f, top) * (1 - rv_smoothstep(0.03f, 0.12f, below / (top + 1e-3f)));
}

RvImage *rv_find_sky(const RvImage *colour)
{
    RvImage *sky = rv_image_new_filled(colour->width, colour->height, 1);
    for (int x = 0; x < colour->width; x++)
        sky->data[x] = 1 - skyness(colour, x);
    rv_geodesic(sky, colour, (RvRect){0, 0, colour->width, colour->height},
                &(RvTerrain){rv_image_length(colour, 300), 30 / RV_LEVELS, 4 / RV_LEVELS});
    for (gsize i = 0; i < rv_image_area(sky); i++)
        sky->data[i] = (1 - rv_smoothstep(0.4f, 1, sky->data[i])) * skyness(colour, i);
    rv_image_rescale(sky, plausibility(sky), 0);
    return sky;
}
