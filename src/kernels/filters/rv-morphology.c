#include "rv-morphology.h"

#include "rv-parallel.h"

typedef struct {
    const RvImage *in;
    int dx, dy;
    float sign;
    RvImage *out;
} Pass;

/* Of each pixel and those two that lie that way before and after it. Outside the image its border repeats. */
RV_VECTORISED static void pass_row(const void *job, int y)
{
    const Pass *pass = job;
    const int width = pass->in->width, dx = MIN(pass->dx, width);
    const float sign = pass->sign, *own = rv_image_row(pass->in, 0, y);
    const float *before = rv_image_row(pass->in, 0, rv_clamp_index(y - pass->dy, pass->in->height));
    const float *after = rv_image_row(pass->in, 0, rv_clamp_index(y + pass->dy, pass->in->height));
    float *out = rv_image_row(pass->out, 0, y);
    for (int x = 0; x < dx; x++)
        out[x] = rv_max(sign * own[x], sign * before[0]);
#pragma omp simd
    for (int x = dx; x < width; x++)
        out[x] = rv_max(sign * own[x], sign * before[x - dx]);
#pragma omp simd
    for (int x = 0; x < width - dx; x++)
        out[x] = sign * rv_max(out[x], sign * after[x + dx]);
    for (int x = width - dx; x < width; x++)
        out[x] = sign * rv_max(out[x], sign * after[width - 1]);
}

/* Along a line of @steps either way. Each pass can reach as far again as all those before it. */
static void dilate_along(RvImage **image, int dx, int dy, int steps, float sign)
{
    for (int done = 0, next; done < steps; done += next) {
        next = MIN(done + 1, steps - done);
        const Pass pass = {*image, dx * next, dy * next, sign,
                           rv_image_new_unset((*image)->width, (*image)->height, 1)};
        rv_parallel_rows(pass.out->height, pass_row, &pass);
        rv_image_clear_if_cancelled(pass.out);
        rv_image_replace(image, pass.out);
    }
}

RvImage *rv_dilate_square(const RvImage *image, int radius)
{
    RvImage *out = rv_image_copy(image);
    dilate_along(&out, 1, 0, ABS(radius), radius < 0 ? -1 : 1);
    dilate_along(&out, 0, 1, ABS(radius), radius < 0 ? -1 : 1);
    return out;
}

/* A square and a diamond of like size add up to an octagon. Each reaches 4 / π times half its side, in the
 * mean over all directions. */
RvImage *rv_dilate(const RvImage *image, float radius)
{
    const float sign = copysignf(1, radius), half_sides = fabsf(radius) * RV_PI / 4;
    /* The diagonals alone reach only every other pixel, so the square must have at least one step. */
    const int diagonal = half_sides < 1 + (float)G_SQRT2 ? 0 : rv_round(half_sides / 2 / (float)G_SQRT2);
    const float straight = half_sides - (float)G_SQRT2 * (float)diagonal;
    RvImage *out = rv_dilate_square(image, (int)(sign * straight));
    dilate_along(&out, 1, 1, diagonal, sign);
    dilate_along(&out, 1, -1, diagonal, sign);
    if (radius == 0)
        return out;
    g_autoptr(RvImage) further = rv_dilate_square(out, (int)sign);
    for (gsize i = 0; i < rv_image_area(out); i++)
        out->data[i] = rv_mix(out->data[i], further->data[i], straight - floorf(straight));
    return out;
}
