#include "rv-track.h"

#include "rv-align.h"
#include "rv-filters.h"
#include "rv-flow.h"
#include "rv-parallel.h"
#include "rv-resample.h"
#include "rv-statistics.h"

float rv_contrast(const RvImage *luminance)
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
static RvImage *measure_misfit(const RvImage *from, const RvImage *to, const RvImage *flow, float contrast)
{
    const float tolerance = rv_clamp(0.16f * contrast, 2.5f / RV_LEVELS, 9 / RV_LEVELS);
    g_autoptr(RvImage) pulled = rv_flow_pull(to, flow);
    g_autoptr(RvImage) slope = rv_gradient(from, 0);
    const RvAlignment light = rv_align(pulled, from, NULL);
    const float *across = slope->data, *down = rv_image_plane(slope, 1);
    for (gsize i = 0; i < rv_image_area(from); i++)
        pulled->data[i] =
            rv_min(rv_square(pulled->data[i] * light.gain + light.offset - from->data[i]) /
                       (rv_square(tolerance) + 0.2f * (rv_square(across[i]) + rv_square(down[i]))),
                   16);
    return rv_gaussian(pulled, 1.2f);
}

RvImage *rv_track(const RvImage *from, const RvImage *to, double pixels)
{
    g_autoptr(RvImage) here = rv_image_shrink(from, pixels);
    g_autoptr(RvImage) there = rv_image_resize_like(to, here);
    /* The search can bear a little change of contrast, but not a fade's. */
    const float contrast = rv_contrast(here), ratio = (contrast + 1e-4f) / (rv_contrast(there) + 1e-4f);
    if (ratio > 1.15f || ratio < 1 / 1.15f)
        rv_image_rescale(there, ratio, 0);
    g_autoptr(RvImage) flow = rv_flow(here, there, &(RvFlowOptions){1, 8, 1});
    g_autoptr(RvImage) misfit = measure_misfit(here, there, flow, contrast);
    RvImage *track = rv_image_new_like(flow, 3);
    const float width = (float)flow->width, height = (float)flow->height;
    for (int y = 0; y < flow->height; y++) {
        const float *u = rv_image_row(flow, 0, y), *v = rv_image_row(flow, 1, y),
                    *miss = rv_image_row(misfit, 0, y);
        float *across = rv_image_row(track, RV_TRACK_X, y), *down = rv_image_row(track, RV_TRACK_Y, y),
              *trust = rv_image_row(track, RV_TRACK_TRUST, y);
#pragma omp simd
        for (int x = 0; x < flow->width; x++) {
            const float beyond = rv_max(fabsf((float)x + u[x] - (width - 1) / 2) - width / 2,
                                        fabsf((float)y + v[x] - (height - 1) / 2) - height / 2);
            across[x] = u[x] / width;
            down[x] = v[x] / height;
            trust[x] = 1 / (1 + rv_square(miss[x]) + rv_square(rv_max(beyond, 0)));
        }
    }
    return track;
}

typedef struct {
    const RvImage *track; /* At the size of the maps. */
    const RvImage *const *maps;
    RvImage *out;
} Carrying;

RV_VECTORISED static void carry_row(const void *job, int y)
{
    const Carrying *c = job;
    const int width = c->out->width, height = c->out->height, right = width > 1,
              below = height > 1 ? width : 0;
    const float *u = rv_image_row(c->track, RV_TRACK_X, y), *v = rv_image_row(c->track, RV_TRACK_Y, y);
    const float last_x = rv_max((float)width - 1.01f, 0), last_y = rv_max((float)height - 1.01f, 0);
    for (int m = 0; c->maps[m]; m++) {
        const float *map = c->maps[m]->data;
        float *out = rv_image_row(c->out, m, y);
#pragma omp simd
        for (int x = 0; x < width; x++) {
            const float to_x = rv_clamp((float)x + u[x] * (float)width, 0, last_x),
                        to_y = rv_clamp((float)y + v[x] * (float)height, 0, last_y);
            const int at = (int)to_y * width + (int)to_x;
            const float across = to_x - (float)(int)to_x;
            out[x] =
                rv_mix(rv_mix(map[at], map[at + right], across),
                       rv_mix(map[at + below], map[at + below + right], across), to_y - (float)(int)to_y);
        }
    }
    memcpy(rv_image_row(c->out, c->out->channels - 1, y), rv_image_row(c->track, RV_TRACK_TRUST, y),
           width * sizeof(float));
}

RvImage *rv_track_carry(const RvImage *track, const RvImage *const *maps)
{
    int count = 0;
    while (maps[count])
        count++;
    g_autoptr(RvImage) enlarged = rv_image_resize_like(track, maps[0]);
    const Carrying carrying = {enlarged, maps, rv_image_new_like(enlarged, count + 1)};
    rv_parallel_rows(enlarged->height, carry_row, &carrying);
    return carrying.out;
}
