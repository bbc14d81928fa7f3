#include "rv-disparity.h"

#include "rv-filters.h"
#include "rv-flow.h"
#include "rv-statistics.h"

/* In pixels. */
static const float largest_disagreement = 0.7f, largest_rise = 2, texture_reach = 2.6f;
/* The mean difference between a pixel's left and right neighbours. */
static const float least_texture = 2 / RV_LEVELS;

static float deviation_of(const RvImage *image)
{
    g_autoptr(RvImage) centred = rv_image_copy(image);
    const gsize area = rv_image_area(image);
    rv_image_rescale(centred, 1, -rv_mean(image->data, area));
    return sqrtf(rv_dot(centred->data, centred->data, area) / (float)area);
}

/* Two cameras seldom expose alike. */
static RvImage *expose_like(const RvImage *image, const RvImage *model)
{
    const gsize area = rv_image_area(image);
    const float gain = deviation_of(model) / rv_max(deviation_of(image), 1e-6f);
    RvImage *exposed = rv_image_copy(image);
    rv_image_rescale(exposed, gain, rv_mean(model->data, area) - gain * rv_mean(image->data, area));
    return exposed;
}

static RvImage *find_texture(const RvImage *luminance)
{
    g_autoptr(RvImage) steps = rv_image_new_like(luminance, 1);
    for (int y = 0; y < steps->height; y++) {
        for (int x = 0; x < steps->width; x++) {
            float step = 0;
            for (int row = y - 1; row <= y + 1; row++)
                step += (row == y ? 0.5f : 0.25f) *
                        (rv_image_at(luminance, 0, x + 1, row) - rv_image_at(luminance, 0, x - 1, row));
            rv_image_row(steps, 0, y)[x] = fabsf(step);
        }
    }
    return rv_gaussian(steps, texture_reach);
}

/* The median change of @rise for each pixel, between points that lie @dx and @dy apart. */
static float find_slope(const RvImage *rise, int dx, int dy)
{
    g_autoptr(RvImage) changes = rv_image_new(rise->width - dx, rise->height - dy, 1);
    for (int y = 0; y < changes->height; y++)
        for (int x = 0; x < changes->width; x++)
            rv_image_row(changes, 0, y)[x] =
                rv_image_at(rise, 0, x + dx, y + dy) - rv_image_at(rise, 0, x, y);
    return rv_quantile(changes->data, rv_image_area(changes), 0.5f) / (float)MAX(dx + dy, 1);
}

static gboolean is_mostly_level(const RvImage *rise)
{
    gsize level = 0, sloping = 0;
    for (gsize i = 0; i < rv_image_area(rise); i++) {
        level += fabsf(rise->data[i]) < largest_rise;
        sloping += fabsf(rise->data[i]) >= largest_rise;
    }
    return level > sloping;
}

/* Takes out the plane that a camera's pitch, roll and zoom add. */
static void level(RvImage *rise)
{
    const float across = find_slope(rise, rise->width / 3, 0), down = find_slope(rise, 0, rise->height / 3);
    for (int y = 0; y < rise->height; y++)
        for (int x = 0; x < rise->width; x++)
            rv_image_row(rise, 0, y)[x] -= across * (float)x + down * (float)y;
    rv_image_rescale(rise, 1, -rv_quantile(rise->data, rv_image_area(rise), 0.5f));
}

RvImage *rv_match_eyes(const RvImage *from, const RvImage *to)
{
    static const RvFlowOptions options = {.finest_level = 1, .iterations = 25, .smoothness = 1};
    g_autoptr(RvImage) exposed = expose_like(to, from);
    g_autoptr(RvImage) there = rv_flow(from, exposed, &options);
    g_autoptr(RvImage) back = rv_flow(exposed, from, &options);
    g_autoptr(RvImage) returned = rv_flow_pull(back, there);
    g_autoptr(RvImage) texture = find_texture(from);
    g_autoptr(RvImage) rise = rv_image_copy_channel(there, 1);
    RvImage *shift = rv_image_copy_channel(there, 0);
    for (gsize i = 0; i < rv_image_area(shift); i++)
        if (fabsf(shift->data[i] + returned->data[i]) >= largest_disagreement ||
            texture->data[i] <= least_texture)
            rise->data[i] = NAN;
    if (!is_mostly_level(rise))
        level(rise);
    for (gsize i = 0; i < rv_image_area(shift); i++)
        if (!(fabsf(rise->data[i]) < largest_rise))
            shift->data[i] = NAN;
    return shift;
}
