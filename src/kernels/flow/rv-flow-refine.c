#include "rv-flow-refine.h"

#include "rv-filters.h"
#include "rv-flow-pull.h"
#include "rv-parallel.h"

enum { REWEIGHTINGS = 3, SWEEPS = 4 };
enum { SLOPE_X, SLOPE_Y, OFFSET, N_TERMS }; /* The difference at flow (u, v) is slope · (u, v) + offset. */

typedef struct {
    const RvImage *terms;
    const RvImage *flow; /* Padded by 1, as are the weights and the next flow. */
    RvImage *weights;    /* Of the smoothness, then of the difference. */
    RvImage *next;
    float smoothness;
} Refinement;

/* Taking out the local mean leaves what a change of light does not alter. */
static RvImage *detail_of(const RvImage *image)
{
    RvImage *detail = rv_gaussian(image, 2);
    for (gsize i = 0; i < rv_image_area(image); i++)
        detail->data[i] = image->data[i] - detail->data[i];
    return detail;
}

static RvImage *linearise(const RvImage *flow, const RvImage *from, const RvImage *to)
{
    g_autoptr(RvImage) pulled = rv_flow_pull(to, flow);
    g_autoptr(RvImage) before = detail_of(from);
    g_autoptr(RvImage) after = detail_of(pulled);
    g_autoptr(RvImage) slope_before = rv_gradient(from, 0);
    g_autoptr(RvImage) slope_after = rv_gradient(pulled, 0);
    RvImage *terms = rv_image_new_like(flow, N_TERMS);
    const gsize area = rv_image_area(flow);
    for (int y = 0; y < flow->height; y++) {
        for (int x = 0; x < flow->width; x++) {
            const gsize i = (gsize)y * flow->width + x;
            const float u = flow->data[i], v = flow->data[area + i];
            if ((float)x + u < 0 || (float)y + v < 0 || (float)x + u > (float)(flow->width - 1) ||
                (float)y + v > (float)(flow->height - 1))
                continue;
            const float sx = (slope_before->data[i] + slope_after->data[i]) / 2;
            const float sy = (slope_before->data[area + i] + slope_after->data[area + i]) / 2;
            /* Dividing by the slope measures the difference in pixels, whatever the contrast. */
            const float scale = 1 / sqrtf(sx * sx + sy * sy + 1e-4f);
            terms->data[SLOPE_X * area + i] = sx * scale;
            terms->data[SLOPE_Y * area + i] = sy * scale;
            terms->data[OFFSET * area + i] = (after->data[i] - before->data[i] - sx * u - sy * v) * scale;
        }
    }
    return terms;
}

RV_VECTORISED static void reweight_row(const void *job, int y)
{
    const Refinement *r = job;
    const int below = y + 1 < r->terms->height ? r->flow->width : 0, last = r->terms->width - 1;
    const float *u = rv_image_row(r->flow, 0, y + 1) + 1, *v = rv_image_row(r->flow, 1, y + 1) + 1;
    const float *sx = rv_image_row(r->terms, SLOPE_X, y);
    const float *sy = rv_image_row(r->terms, SLOPE_Y, y);
    const float *offset = rv_image_row(r->terms, OFFSET, y);
    float *smooth = rv_image_row(r->weights, 0, y + 1) + 1, *fit = rv_image_row(r->weights, 1, y + 1) + 1;
#pragma omp simd
    for (int x = 0; x <= last; x++) {
        const float across = rv_square(u[x + 1] - u[x]) + rv_square(v[x + 1] - v[x]);
        const float variation =
            (x < last ? across : 0) + rv_square(u[x + below] - u[x]) + rv_square(v[x + below] - v[x]);
        smooth[x] = r->smoothness / sqrtf(variation + 1e-3f);
        fit[x] = 1 / sqrtf(rv_square(sx[x] * u[x] + sy[x] * v[x] + offset[x]) + 1e-2f);
    }
}

/* One Jacobi step. The padding has no weight, so it pulls on nothing. */
RV_VECTORISED static void relax_row(const void *job, int y)
{
    const Refinement *r = job;
    const int stride = r->flow->width;
    const float *u = rv_image_row(r->flow, 0, y + 1) + 1, *v = rv_image_row(r->flow, 1, y + 1) + 1;
    const float *sx = rv_image_row(r->terms, SLOPE_X, y);
    const float *sy = rv_image_row(r->terms, SLOPE_Y, y);
    const float *offset = rv_image_row(r->terms, OFFSET, y);
    const float *smooth = rv_image_row(r->weights, 0, y + 1) + 1;
    const float *fit = rv_image_row(r->weights, 1, y + 1) + 1;
    float *next_u = rv_image_row(r->next, 0, y + 1) + 1, *next_v = rv_image_row(r->next, 1, y + 1) + 1;
#pragma omp simd
    for (int x = 0; x < stride - 2; x++) {
        const float left = smooth[x - 1], right = rv_min(smooth[x], 1e6f * smooth[x + 1]);
        const float up = smooth[x - stride], down = rv_min(smooth[x], 1e6f * smooth[x + stride]);
        const float own = 0.25f * smooth[x], total = own + left + right + up + down;
        const float mean_u =
            (own * u[x] + left * u[x - 1] + right * u[x + 1] + up * u[x - stride] + down * u[x + stride]) /
            total;
        const float mean_v =
            (own * v[x] + left * v[x - 1] + right * v[x + 1] + up * v[x - stride] + down * v[x + stride]) /
            total;
        const float pull = fit[x] * (sx[x] * mean_u + sy[x] * mean_v + offset[x]) /
                           (total + fit[x] * (sx[x] * sx[x] + sy[x] * sy[x]));
        next_u[x] = mean_u - sx[x] * pull;
        next_v[x] = mean_v - sy[x] * pull;
    }
}

void rv_flow_refine(RvImage *flow, const RvImage *from, const RvImage *to, float smoothness)
{
    g_autoptr(RvImage) terms = linearise(flow, from, to);
    g_autoptr(RvImage) even = rv_pad(flow, 1, 0);
    g_autoptr(RvImage) odd = rv_image_new_like(even, 2);
    g_autoptr(RvImage) weights = rv_image_new_like(even, 2);
    for (int sweep = 0; sweep < REWEIGHTINGS * SWEEPS; sweep++) {
        const Refinement refinement = {.terms = terms,
                                       .flow = sweep % 2 ? odd : even,
                                       .weights = weights,
                                       .next = sweep % 2 ? even : odd,
                                       .smoothness = smoothness};
        if (sweep % SWEEPS == 0)
            rv_parallel_rows(flow->height, reweight_row, &refinement);
        rv_parallel_rows(flow->height, relax_row, &refinement);
    }
    G_STATIC_ASSERT(SWEEPS % 2 == 0);
    for (int c = 0; c < 2; c++)
        for (int y = 0; y < flow->height; y++)
            memcpy(rv_image_row(flow, c, y), rv_image_row(even, c, y + 1) + 1, flow->width * sizeof(float));
}
