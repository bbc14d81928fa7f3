#include "rv-slants.h"

#include "rv-conjugate.h"
#include "rv-filters.h"
#include "rv-resample.h"

enum { ITERATIONS = 250 };

/* The prior's 0 is not infinitely far. */
static const float farthest = 0.4f, anchor = 0.004f, uncertainty_of_horizon = 0.15f;

RvImage *rv_measure_slants(const RvImage *luminance, const RvImage *cells)
{
    const gsize area = rv_image_area(luminance);
    g_autoptr(RvImage) smooth = rv_gaussian(luminance, 0.8f);
    g_autoptr(RvImage) gradient = rv_gradient(smooth, 0);
    g_autoptr(RvImage) products = rv_image_new_like(luminance, 3);
    for (int term = 0; term < 3; term++)
        for (gsize i = 0; i < area; i++)
            rv_image_plane(products, term)[i] =
                rv_image_plane(gradient, term / 2)[i] * rv_image_plane(gradient, term > 0)[i];
    g_autoptr(RvImage) tensor = rv_gaussian(products, 2.5f);
    g_autoptr(RvImage) slants = rv_image_new_like(luminance, RV_N_SLANTS);
    for (gsize i = 0; i < area; i++) {
        const float xx = tensor->data[i], xy = tensor->data[area + i], yy = tensor->data[2 * area + i];
        const float energy = xx + yy + 2e-6f, gap = sqrtf(rv_square(xx - yy) + 4 * xy * xy) + 1e-12f;
        const float weight = powf(gap / energy, 6) * rv_min(energy / 1e-4f, 1);
        const float across = 0.5f - 0.5f * (xx - yy) / gap;
        const float level = across > 0.2f ? weight : 0;
        rv_image_plane(slants, RV_SLANT_UPRIGHT)[i] = across < 0.0625f ? weight : 0;
        rv_image_plane(slants, RV_SLANT_XX)[i] = level * across;
        rv_image_plane(slants, RV_SLANT_XY)[i] = -level * xy / gap;
        rv_image_plane(slants, RV_SLANT_YY)[i] = level * (1 - across);
    }
    return rv_image_resize_like(slants, cells);
}

/* The step from a cell to the next, or at the far side from the one before. */
typedef struct {
    int from, to;
} Step;

static Step step_at(const RvImage *size, int cell, int down)
{
    const int stride = down ? size->width : 1;
    const int count = down ? size->height : size->width;
    const int place = down ? cell / size->width : cell % size->width;
    if (count == 1)
        return (Step){cell, cell};
    if (place + 1 < count)
        return (Step){cell, cell + stride};
    return (Step){cell - stride, cell};
}

static void push(const RvImage *size, int cell, const float pulls[2], float *out)
{
    for (int down = 0; down < 2; down++) {
        const Step step = step_at(size, cell, down);
        out[step.to] += pulls[down];
        out[step.from] -= pulls[down];
    }
}

static void multiply(const void *system, const float *in, float *out)
{
    const RvImage *weights = system;
    const int area = (int)rv_image_area(weights);
    for (int i = 0; i < area; i++)
        out[i] = anchor * in[i];
    for (int i = 0; i < area; i++) {
        const Step across = step_at(weights, i, 0), down = step_at(weights, i, 1);
        const float dx = in[across.to] - in[across.from];
        const float dy = in[down.to] - in[down.from];
        const float xy = rv_image_plane(weights, RV_SLANT_XY)[i];
        const float yy =
            rv_image_plane(weights, RV_SLANT_YY)[i] + rv_image_plane(weights, RV_SLANT_UPRIGHT)[i];
        push(weights, i,
             (const float[]){(1 + rv_image_plane(weights, RV_SLANT_XX)[i]) * dx + xy * dy,
                             (1 + yy) * dy + xy * dx},
             out);
    }
}

RvImage *rv_follow_slants(const RvImage *prior, const RvImage *slants, float horizon, float weight)
{
    g_autoptr(RvImage) weights = rv_image_new_like(prior, RV_N_SLANTS);
    g_autoptr(RvImage) sums = rv_image_new_like(prior, 1);
    /* With no lines, the answer is the prior. */
    multiply(weights, prior->data, sums->data);
    for (int y = 0, i = 0; y < prior->height; y++) {
        const float below = ((float)y + 0.5f) / (float)prior->height - horizon;
        const float belief = rv_square(below) / (rv_square(below) + rv_square(uncertainty_of_horizon));
        for (int x = 0; x < prior->width; x++, i++) {
            for (int c = 0; c < RV_N_SLANTS; c++)
                rv_image_plane(weights, c)[i] =
                    weight * rv_image_plane(slants, c)[i] * (c == RV_SLANT_UPRIGHT ? 1 : belief);
            const float rate =
                (farthest + prior->data[i]) * below / (rv_square(below) + 0.01f) / (float)prior->height;
            push(prior, i,
                 (const float[]){rv_image_plane(weights, RV_SLANT_XY)[i] * rate,
                                 rv_image_plane(weights, RV_SLANT_YY)[i] * rate},
                 sums->data);
        }
    }
    RvImage *nearness = rv_image_copy(prior);
    rv_conjugate_gradients(multiply, weights, sums->data, nearness, ITERATIONS);
    return nearness;
}
