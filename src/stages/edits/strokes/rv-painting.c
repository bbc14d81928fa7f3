#include "rv-painting.h"

#include "rv-filters.h"
#include "rv-instances.h"
#include "rv-matte.h"
#include "rv-parallel.h"
#include "rv-stroke-mask.h"
#include "rv-upsample.h"

/* The smoothing brush's deviation in radii, and in the pixels of the small copy that is blurred. */
static const float smoothing_reach = 0.4f, small_sigma = 3;

/* One stroke at full size. Its box is in the picture. */
typedef struct {
    RvMark mark;
    const RvPicture *picture;
    const RvPatch *matte; /* That it is confined by, or NULL. */
    float feather;        /* Of that. */
    RvImage *allowed;     /* By that, in the box. */
    RvImage *nearness;
    /* It aims at these values in the box, or without them at the level. */
    RvImage *target;
    float level;
    float strength;
} Dab;

static void enlarge_region(const RvPainting *painting, RvMark *mark)
{
    const RvRegion whole = painting->brush->region;
    const RvRegion part =
        rv_rect_region(mark->box, painting->brush->images[0]->width, painting->brush->images[0]->height);
    const RvRegion place = {
        rv_mix(whole.left, whole.right, part.left), rv_mix(whole.top, whole.bottom, part.top),
        rv_mix(whole.left, whole.right, part.right), rv_mix(whole.top, whole.bottom, part.bottom)};
    g_autoptr(RvImage) everywhere =
        rv_image_new_unset(painting->picture->width, painting->picture->height, 1);
    mark->box = rv_region_pixels(place, everywhere->width, everywhere->height);
    const gboolean is_dome = mark->softness > 0.5f;
    rv_upsample(mark->mask, painting->picture, mark->box, is_dome ? 0 : painting->sigma_colour, everywhere);
    rv_image_clear_if_cancelled(everywhere);
    mark->mask = rv_image_cut(everywhere, mark->box);
}

static void confine_row(const void *job, int y)
{
    const Dab *dab = job;
    const RvRect box = dab->mark.box;
    g_autofree float *alpha = g_new(float, dab->picture->width);
    rv_matte_row(dab->matte, dab->picture, box.y + y, alpha);
    for (int x = 0; x < box.width; x++) {
        const float share = rv_share_of_depth(alpha[box.x + x], dab->feather);
        rv_image_row(dab->mark.mask, 0, y)[x] *= rv_image_row(dab->allowed, 0, y)[x] =
            dab->mark.confinement.is_outside ? 1 - share : share;
    }
}

static void confine(Dab *dab, const RvResult *objects)
{
    static const RvPatch nothing;
    const int index = rv_instances_find(objects, dab->mark.confinement.object);
    dab->matte = index >= 0 ? &g_array_index(rv_instances_of(objects), RvInstance, index).matte : &nothing;
    dab->feather = index >= 0 ? g_array_index(rv_instances_of(objects), RvInstance, index).shape.feather : 0;
    dab->allowed = rv_image_new_like(dab->mark.mask, 1);
    rv_parallel_rows(dab->mark.box.height, confine_row, dab);
}

static float mean_under(const RvImage *mask, const RvImage *values)
{
    double sum = 0, total = 1e-20;
    for (gsize i = 0; i < rv_image_area(mask); i++) {
        sum += mask->data[i] * values->data[i];
        total += mask->data[i];
    }
    return (float)(sum / total);
}

/* What lies beyond the confinement is not mixed in. @sigma is in rows. */
static RvImage *blur(const RvImage *values, const RvImage *allowed, float sigma, float aspect)
{
    g_autoptr(RvImage) parts = rv_image_new_like(values, 2);
    for (gsize i = 0; i < rv_image_area(values); i++) {
        rv_image_plane(parts, 1)[i] = allowed ? allowed->data[i] + 1e-6f : 1;
        parts->data[i] = values->data[i] * rv_image_plane(parts, 1)[i];
    }
    const float scale = rv_min(small_sigma / sigma, 1);
    g_autoptr(RvImage) small = rv_image_resize(parts, (int)ceilf(aspect * scale * (float)parts->width),
                                               (int)ceilf(scale * (float)parts->height), RV_FILTER_LINEAR);
    g_autoptr(RvImage) blurred = rv_gaussian(small, scale * sigma);
    RvImage mean = rv_image_view(blurred, 0);
    for (gsize i = 0; i < rv_image_area(&mean); i++)
        mean.data[i] /= rv_max(rv_image_plane(blurred, 1)[i], 1e-9f);
    return rv_image_resize_like(&mean, values);
}

static void take_aim(Dab *dab, const RvImage *unpainted, float aspect)
{
    const RvMark *mark = &dab->mark;
    dab->strength = rv_tool_sets_nearness(mark->tool) ? 1 : mark->amount;
    g_autoptr(RvImage) values =
        rv_image_cut(mark->tool == RV_TOOL_ERASE ? unpainted : dab->nearness, mark->box);
    if (mark->tool == RV_TOOL_SMOOTH)
        dab->target =
            blur(values, dab->allowed,
                 rv_max(smoothing_reach * sqrtf(aspect) * rv_image_length(dab->nearness, mark->radius), 0.5f),
                 aspect);
    else if (mark->tool == RV_TOOL_ERASE)
        dab->target = g_steal_pointer(&values);
    else
        dab->level = mark->tool == RV_TOOL_FLATTEN ? mean_under(mark->mask, values) : mark->amount;
}

static void paint_row(const void *job, int y)
{
    const Dab *dab = job;
    const RvRect box = dab->mark.box;
    float *row = rv_image_row(dab->nearness, 0, box.y + y) + box.x;
    const float *mask = rv_image_row(dab->mark.mask, 0, y);
    const float *target = dab->target ? rv_image_row(dab->target, 0, y) : NULL;
    for (int x = 0; x < box.width; x++) {
        const float aim = target ? target[x] : dab->level;
        const float share = dab->strength * mask[x];
        row[x] = (1 - share) * row[x] + share * rv_clamp(aim, 0, 1);
    }
}

static void squeeze(RvImage *map, float low, float high)
{
    for (gsize i = 0; map && i < rv_image_area(map); i++)
        map->data[i] = rv_clamp((map->data[i] - low) / (high - low), 0, 1);
}

/* Of what the stroke was drawn on. */
static float find_level(const RvMark *mark, const RvImage *nearness)
{
    g_autoptr(RvImage) values = rv_image_cut(nearness, mark->box);
    g_autoptr(RvImage) core = rv_image_copy(mark->mask);
    for (gsize i = 0; i < rv_image_area(core); i++)
        core->data[i] = powf(core->data[i], 16);
    return mean_under(core, values);
}

/* A dome ends at a step in depth, and leaves behind what it moves away from. If the region would pass an end
 * of the range, all else gives way, and so must what an eraser brings back.
 */
static void push(const RvMark *mark, RvImage *nearness, RvImage *unpainted)
{
    const float move = mark->tool == RV_TOOL_NEARER ? mark->amount : -mark->amount;
    const float level = find_level(mark, nearness), way = copysignf(1, move);
    float low = 0, high = 1;
    for (int y = 0; y < mark->box.height; y++) {
        float *row = rv_image_row(nearness, 0, mark->box.y + y) + mark->box.x;
        const float *mask = rv_image_row(mark->mask, 0, y);
        for (int x = 0; x < mark->box.width; x++) {
            const float left_behind = mark->softness * rv_smoothstep(0.08f, 0.25f, way * (level - row[x]));
            row[x] += move * mask[x] * (1 - left_behind);
            low = rv_min(low, row[x]);
            high = rv_max(high, row[x]);
        }
    }
    if (low < 0 || high > 1) {
        squeeze(nearness, low, high);
        squeeze(unpainted, low, high);
    }
}

static void paint(const RvPainting *painting, const RvMark *mark, RvImage *unpainted, RvImage *nearness)
{
    Dab dab = {.mark = *mark, .picture = painting->picture, .nearness = nearness};
    if (rv_tool_spreads(mark->tool))
        enlarge_region(painting, &dab.mark);
    else
        rv_mark_trace(&dab.mark,
                      (RvRaster){nearness->width, nearness->height, RV_WHOLE, painting->pixel_aspect});
    if (mark->confinement.object)
        confine(&dab, painting->objects);
    if (rv_tool_pushes(mark->tool)) {
        push(&dab.mark, nearness, unpainted);
    } else {
        take_aim(&dab, unpainted, painting->pixel_aspect);
        rv_parallel_rows(dab.mark.box.height, paint_row, &dab);
    }
    rv_image_unref(dab.mark.mask);
    rv_image_unref(dab.allowed);
    rv_image_unref(dab.target);
}

void rv_paint_strokes(const RvPainting *painting, RvImage *nearness)
{
    const GArray *marks = rv_marks_of(painting->brush);
    g_autoptr(RvImage) unpainted = NULL;
    for (guint i = 0; i < marks->len && !unpainted; i++)
        if (g_array_index(marks, RvMark, i).tool == RV_TOOL_ERASE)
            unpainted = rv_image_copy(nearness);
    for (guint i = 0; i < marks->len && rv_check_not_cancelled(NULL); i++) {
        const RvMark *mark = &g_array_index(marks, RvMark, i);
        if (mark->mask && rv_tool_changes_depth(mark->tool))
            paint(painting, mark, unpainted, nearness);
    }
}
