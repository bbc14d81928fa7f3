#include "rv-trusted-flow.h"

#include "rv-align.h"
#include "rv-filters.h"
#include "rv-parallel.h"
#include "rv-resample.h"
#include "rv-statistics.h"

enum { CONTRAST_PIXELS = 4000 };

RV_VECTORISED float rv_contrast(const RvImage *luminance)
{
    const gsize area = rv_image_area(luminance);
    const float mean = rv_mean(luminance->data, area);
    double squares = 0;
#pragma omp simd reduction(+ : squares)
    for (gsize i = 0; i < area; i++)
        squares += rv_square(luminance->data[i] - mean);
    return (float)sqrt(squares / (double)area);
}

/* A slip of part of a pixel leaves a difference along every edge, which is allowed for. */
RV_VECTORISED static RvImage *measure_misfit(const RvImage *from, const RvImage *to, const RvImage *flow,
                                             float contrast)
{
    const float tolerance = rv_clamp(0.16f * contrast, 2.5f / RV_LEVELS, 9 / RV_LEVELS);
    g_autoptr(RvImage) pulled = rv_flow_pull(to, flow);
    g_autoptr(RvImage) slope = rv_gradient(from, 0);
    const RvAlignment light = rv_align(pulled, from, NULL);
    const float *across = slope->data, *down = rv_image_plane(slope, 1);
    const gsize area = rv_image_area(from);
    const float *own = from->data;
    float *misfit = pulled->data;
#pragma omp simd
    for (gsize i = 0; i < area; i++)
        misfit[i] = rv_min(rv_square(misfit[i] * light.gain + light.offset - own[i]) /
                               (rv_square(tolerance) + 0.2f * (rv_square(across[i]) + rv_square(down[i]))),
                           16);
    return rv_gaussian(pulled, 1.2f);
}

static void scale_flow(RvImage *flow, float across, float down)
{
    RvImage x = rv_image_view(flow, RV_FLOW_X), y = rv_image_view(flow, RV_FLOW_Y);
    rv_image_rescale(&x, across, 0);
    rv_image_rescale(&y, down, 0);
}

/* The search can bear a little change of contrast, but not a fade's. */
static RvPyramid make_alike(const RvPyramid *pyramid, const RvPyramid *model)
{
    const RvImage *own = pyramid->levels[0], *size = model->levels[0];
    const float ratio = (rv_contrast(rv_pyramid_level(model, CONTRAST_PIXELS)) + 1e-4f) /
                        (rv_contrast(rv_pyramid_level(pyramid, CONTRAST_PIXELS)) + 1e-4f);
    const gboolean fades = ratio > 1.15f || ratio < 1 / 1.15f;
    if (!fades && own->width == size->width && own->height == size->height) {
        RvPyramid same = *pyramid;
        for (int level = 0; level < same.count; level++)
            rv_image_ref(same.levels[level]);
        return same;
    }
    g_autoptr(RvImage) fitted = rv_image_resize_like(own, size);
    rv_image_rescale(fitted, fades ? ratio : 1, 0);
    return rv_pyramid_new(fitted);
}

RvImage *rv_relative_flow(const RvPyramid *from, const RvPyramid *to)
{
    g_auto(RvPyramid) there = make_alike(to, from);
    RvImage *flow = rv_pyramid_flow(from, &there, &(RvFlowOptions){1, 8, 1});
    scale_flow(flow, 1 / (float)flow->width, 1 / (float)flow->height);
    return flow;
}

RV_VECTORISED RvImage *rv_flow_add_trust(const RvImage *flow, const RvImage *from, const RvImage *to)
{
    const int columns = from->width;
    const float width = (float)from->width, height = (float)from->height;
    g_autoptr(RvImage) there = rv_image_fit(to, from);
    g_autoptr(RvImage) moves = rv_image_resize_like(flow, from);
    scale_flow(moves, width, height);
    g_autoptr(RvImage) misfit = measure_misfit(from, there, moves, rv_contrast(from));
    RvImage *trusted_flow = rv_image_new_unset(from->width, from->height, 3);
    for (int y = 0; y < from->height; y++) {
        const float *u = rv_image_row(moves, 0, y);
        const float *v = rv_image_row(moves, 1, y);
        const float *miss = rv_image_row(misfit, 0, y);
        float *across = rv_image_row(trusted_flow, RV_FLOW_X, y);
        float *down = rv_image_row(trusted_flow, RV_FLOW_Y, y);
        float *trust = rv_image_row(trusted_flow, RV_FLOW_TRUST, y);
#pragma omp simd
        for (int x = 0; x < columns; x++) {
            const float beyond = rv_max(fabsf((float)x + u[x] - (width - 1) / 2) - width / 2,
                                        fabsf((float)y + v[x] - (height - 1) / 2) - height / 2);
            across[x] = u[x] / width;
            down[x] = v[x] / height;
            trust[x] = 1 / (1 + rv_square(miss[x]) + rv_square(rv_max(beyond, 0)));
        }
    }
    return trusted_flow;
}

RvImage *rv_trusted_flow(const RvImage *from, const RvImage *to, double pixels)
{
    g_autoptr(RvImage) here = rv_image_shrink(from, pixels);
    g_autoptr(RvImage) there = rv_image_resize_like(to, here);
    g_auto(RvPyramid) first = rv_pyramid_new(here);
    g_auto(RvPyramid) second = rv_pyramid_new(there);
    g_autoptr(RvImage) flow = rv_relative_flow(&first, &second);
    return rv_flow_add_trust(flow, here, there);
}

RV_VECTORISED RvImage *rv_flow_chain(const RvImage *first, const RvImage *second)
{
    g_autoptr(RvImage) onwards = rv_image_fit(second, first);
    g_autoptr(RvImage) moves = rv_image_copy(first);
    scale_flow(moves, (float)first->width, (float)first->height);
    RvImage *chain = rv_flow_pull(onwards, moves);
    const gsize count = 2 * rv_image_area(first);
    const float *start = first->data;
    float *whole = chain->data;
#pragma omp simd
    for (gsize i = 0; i < count; i++)
        whole[i] += start[i];
    return chain;
}

typedef struct {
    const RvImage *trusted_flow; /* At the size of the maps. */
    const RvImage *const *maps;
    RvImage *out;
} Carrying;

RV_VECTORISED static void carry_row(const void *job, int y)
{
    const Carrying *c = job;
    const int width = c->out->width;
    const int height = c->out->height;
    const int right = width > 1;
    const int below = height > 1 ? width : 0;
    const float *u = rv_image_row(c->trusted_flow, RV_FLOW_X, y);
    const float *v = rv_image_row(c->trusted_flow, RV_FLOW_Y, y);
    const float last_x = rv_max((float)width - 1.01f, 0), last_y = rv_max((float)height - 1.01f, 0);
    for (int m = 0; c->maps[m]; m++) {
        const float *map = c->maps[m]->data;
        float *out = rv_image_row(c->out, m, y);
#pragma omp simd
        for (int x = 0; x < width; x++) {
            const float to_x = rv_clamp((float)x + u[x] * (float)width, 0, last_x);
            const float to_y = rv_clamp((float)y + v[x] * (float)height, 0, last_y);
            const int at = (int)to_y * width + (int)to_x;
            const float across = to_x - (float)(int)to_x;
            out[x] =
                rv_mix(rv_mix(map[at], map[at + right], across),
                       rv_mix(map[at + below], map[at + below + right], across), to_y - (float)(int)to_y);
        }
    }
    memcpy(rv_image_row(c->out, c->out->channels - 1, y), rv_image_row(c->trusted_flow, RV_FLOW_TRUST, y),
           width * sizeof(float));
}

RvImage *rv_flow_carry(const RvImage *trusted_flow, const RvImage *const *maps)
{
    int count = 0;
    while (maps[count])
        count++;
    g_autoptr(RvImage) enlarged = rv_image_resize_like(trusted_flow, maps[0]);
    const Carrying carrying = {enlarged, maps,
                               rv_image_new_unset(enlarged->width, enlarged->height, count + 1)};
    rv_parallel_rows(enlarged->height, carry_row, &carrying);
    rv_image_clear_if_cancelled(carrying.out);
    return carrying.out;
}
