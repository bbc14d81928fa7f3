#include "rv-edge-width.h"

#include "rv-filters.h"

static const float fine = 1, coarse = 2.2f, widest = 6;
static const float sobel_variance = 1 / 3.0f; /* The operator's own blur. */

static RvImage *slope_after_blur(const RvImage *luminance, float sigma)
{
    g_autoptr(RvImage) blurred = rv_gaussian(luminance, sigma);
    return rv_gradient(blurred, 0);
}

RvImage *rv_edge_width(const RvImage *luminance)
{
    g_autoptr(RvImage) gradient = slope_after_blur(luminance, fine);
    g_autoptr(RvImage) softer_gradient = slope_after_blur(luminance, coarse);
    g_autoptr(RvImage) slope = rv_magnitude(gradient);
    g_autoptr(RvImage) softer = rv_magnitude(softer_gradient);
    RvImage *edges = rv_image_new_like(luminance, 2);
    for (int y = 0, i = 0; y < slope->height; y++) {
        for (int x = 0; x < slope->width; x++, i++) {
            const float here = slope->data[i], weight = rv_smoothstep(1 / RV_LEVELS, 5 / RV_LEVELS, here);
            if (weight == 0)
                continue;
            const float dx = gradient->data[i] / here, dy = rv_image_plane(gradient, 1)[i] / here;
            if (here < rv_image_sample(slope, 0, (float)x + dx, (float)y + dy) ||
                here < rv_image_sample(slope, 0, (float)x - dx, (float)y - dy))
                continue;
            /* A step's steepest slope is inversely proportional to its whole blur. */
            const float ratio = rv_max(rv_square(here / (softer->data[i] + 1e-9f)), 1.01f);
            const float variance = (coarse * coarse - ratio * fine * fine) / (ratio - 1) - sobel_variance;
            edges->data[i] = weight;
            rv_image_plane(edges, 1)[i] = weight * rv_min(sqrtf(rv_max(variance, 0)), widest);
        }
    }
    return edges;
}
