#include "rv-covers.h"

#include "rv-morphology.h"

/* In pixels from the outline. The ground comes nearer too, but only further out. */
static const float beside = 2.5f;
/* In nearness: the least step to a cover, and the greatest within one. */
static const float least_step = 0.04f, greatest_step = 0.03f;
/* The most that the ground rises between where the object's depth is taken and where a cover's is. */
static const float greatest_rise = 0.06f;
/* How much of a lift is lost over the picture's size. */
static const float fading = 0.6f;

RvImage *rv_find_covers(const RvImage *depth, const RvImage *distance, const RvImage *front, float reach)
{
    g_autoptr(RvImage) covers = rv_image_new_like(depth, 1);
    /* A thin cover is mixed with the object in its outer pixels. */
    g_autoptr(RvImage) nearest = rv_dilate_square(depth, 1);
    gboolean has_any = FALSE;
    for (gsize i = 0; i < rv_image_area(depth); i++) {
        const float step = depth->data[i] - front->data[i];
        const float slope = nearest->data[i] - depth->data[i];
        const float rise = rv_min(slope * (reach + beside), greatest_rise);
        const gboolean is_beside = distance->data[i] < 0 && distance->data[i] > -beside;
        if (is_beside && slope < greatest_step && step - rise > least_step) {
            covers->data[i] = step;
            has_any = TRUE;
        }
    }
    return has_any ? g_steal_pointer(&covers) : NULL;
}

RvImage *rv_complete_silhouette(const RvImage *alpha, const RvImage *depth, const RvImage *front,
                                const RvImage *covers, float reach)
{
    RvImage *closed = rv_dilate(alpha, floorf(reach));
    rv_image_replace(&closed, rv_dilate(closed, -floorf(reach)));
    g_autoptr(RvImage) near_cover = rv_dilate(covers, floorf(3 * reach));
    for (gsize i = 0; i < rv_image_area(alpha); i++) {
        if (near_cover->data[i] == 0 || depth->data[i] < front->data[i] - least_step)
            closed->data[i] = alpha->data[i];
    }
    return closed;
}

void rv_add_blurred_covers(const RvImage *alpha, const RvImage *whole, const RvImage *depth,
                           const RvImage *back, RvImage *covers)
{
    for (gsize i = 0; i < rv_image_area(alpha); i++) {
        const gboolean is_gap = whole->data[i] > 0.9f && alpha->data[i] < 0.2f;
        if (is_gap && depth->data[i] > back->data[i] + 2 * least_step)
            covers->data[i] = rv_max(covers->data[i], least_step);
    }
}

static inline void take_lift(const RvImage *depth, RvImage *covers, int x, int y, int from_x, int from_y,
                             float loss)
{
    if ((guint)from_x >= (guint)depth->width || (guint)from_y >= (guint)depth->height)
        return;
    const gsize own = (gsize)y * depth->width + x, from = (gsize)from_y * depth->width + from_x;
    float *lifts = rv_image_plane(covers, RV_COVER_LIFT), *levels = rv_image_plane(covers, RV_COVER_LEVEL);
    const float step = depth->data[own] - depth->data[from];
    /* What is nearer needs less, and where the cover runs into the ground, the lift must not go far along
     * that. */
    const float lift = lifts[from] - loss - (step > 0 ? 0.8f : 2) * fabsf(step);
    if (step > -greatest_step && lift > lifts[own]) {
        lifts[own] = lift;
        levels[own] = levels[from] + step;
    }
}

/* A pixel takes the greatest lift and the lowest level around it. The level reaches further, so that it is
 * whole wherever there is any lift. */
static void widen(RvImage *covers)
{
    const RvImage lifts = rv_image_view(covers, RV_COVER_LIFT);
    const RvImage levels = rv_image_view(covers, RV_COVER_LEVEL);
    for (gsize i = 0; i < rv_image_area(covers); i++)
        levels.data[i] = lifts.data[i] > 0 ? 1 - levels.data[i] : 0;
    g_autoptr(RvImage) greatest = rv_dilate_square(&lifts, 3);
    g_autoptr(RvImage) farthest = rv_dilate_square(&levels, 4);
    for (gsize i = 0; i < rv_image_area(covers); i++) {
        lifts.data[i] = greatest->data[i];
        levels.data[i] = 1 - farthest->data[i];
    }
}

void rv_spread_lifts(const RvImage *depth, const RvImage *inside, RvImage *covers)
{
    const float loss = fading / rv_image_length(depth, 100);
    const int area = (int)rv_image_area(depth);
    for (int sweep = 0; sweep < 4; sweep++) {
        const int way = sweep % 2 ? -1 : 1;
        for (int i = way > 0 ? 0 : area - 1; i >= 0 && i < area; i += way) {
            if (inside->data[i] > 0.5f)
                continue;
            const int x = i % depth->width, y = i / depth->width;
            take_lift(depth, covers, x, y, x - way, y, loss);
            for (int dx = -1; dx <= 1; dx++)
                take_lift(depth, covers, x, y, x + dx, y - way, dx ? (float)G_SQRT2 * loss : loss);
        }
    }
    widen(covers);
}
