#include "rv-composite.h"

#include "rv-covers.h"
#include "rv-error.h"
#include "rv-matte.h"
#include "rv-parallel.h"
#include "rv-shaper.h"
#include "rv-silhouette.h"
#include "rv-spread.h"

/* Both sides' nearness, each continued across the outline; the distance to it in reaches; and the shape's
 * offset. */
enum { FRONT, BACK, DISTANCE, OFFSET, N_FIELDS };
/* In percent of the size: how far from an outline the cues' depth may belong to the other side. */
static const float blur_reach = 2.5f;
/* Too little to see. It marks a cover that need not move. */
static const float least_lift = 5e-4f;

typedef struct {
    const RvInstance *instance;
    const RvPicture *picture, *small;
    RvPatch fields;
    RvPatch covers; /* It has no image unless there are any. */
    float gain;
    RvImage *nearness;
    guint8 *claimed; /* By pixel: how much of it the earlier objects have. */
} Compositing;

/* Towards @side, but only to undo a pull from @other, so that relief and slopes that run the other way stay.
 */
static inline float restore(float value, float side, float other)
{
    return value + rv_clamp(side - value, rv_min(side - other, 0), rv_max(side - other, 0));
}

static inline float own_nearness(float value, float front, float back, float distance)
{
    return rv_mix(restore(value, front, back), value, rv_smoothstep(0.5f, 1, distance));
}

static inline float rest_nearness(float value, float front, float back, float distance)
{
    const float crosses_in_front = rv_smoothstep(0.03f, 0.08f, value - rv_max(front, back));
    return rv_mix(restore(value, back, front), value,
                  rv_max(rv_smoothstep(0.5f, 1, -distance), crosses_in_front));
}

/* Takes the depth that lies at least @clear from the outline, on the side that its sign names. */
static void continue_side(const RvImage *depth, const RvImage *distance, float clear, RvImage side)
{
    for (gsize i = 0; i < rv_image_area(depth); i++)
        side.data[i] = distance->data[i] / clear >= 1 ? depth->data[i] : NAN;
    rv_fill_unknown(&side, NAN);
    for (gsize i = 0; i < rv_image_area(depth); i++)
        side.data[i] = isnan(side.data[i]) ? depth->data[i] : side.data[i];
}

/* Around an object lie several things, perhaps the rest of the body that it is part of. A pixel near the
 * outline takes after the one that its colour joins it to, if there is any. */
static void follow_colour(const RvImage *depth, const RvImage *distance, const RvImage *colour, float reach,
                          RvImage back)
{
    g_autoptr(RvImage) known = rv_image_new_like(depth, 2);
    for (gsize i = 0; i < rv_image_area(depth); i++) {
        rv_image_plane(known, 1)[i] = (float)(distance->data[i] <= -reach);
        known->data[i] = rv_image_plane(known, 1)[i] * depth->data[i];
    }
    g_autoptr(RvImage) spread = rv_spread(known, colour, 2 * reach, 0.12f);
    const float plain_weight = 0.01f;
    for (gsize i = 0; i < rv_image_area(depth); i++)
        back.data[i] =
            (spread->data[i] + plain_weight * back.data[i]) / (rv_image_plane(spread, 1)[i] + plain_weight);
}

/* In the bars the depth is no part of the scene, and that of the nearest row or column stands in. */
static RvImage *cut_depth(const RvImage *small, RvRegion inside, RvRect box)
{
    const RvRect scene = rv_region_pixels(inside, small->width, small->height);
    const int left = scene.x + (scene.x > 0), right = scene.x + scene.width - 1 - (scene.x > 0);
    const int top = scene.y + (scene.y > 0), bottom = scene.y + scene.height - 1 - (scene.y > 0);
    RvImage *part = rv_image_new(box.width, box.height, 1);
    for (int y = 0; y < box.height; y++)
        for (int x = 0; x < box.width; x++)
            rv_image_row(part, 0, y)[x] =
                rv_image_at(small, 0, CLAMP(box.x + x, left, right), CLAMP(box.y + y, top, bottom));
    return part;
}

/* One object on the small grid, within its box. */
typedef struct {
    RvRect box;
    float reach;
    const RvImage *alpha, *distance, *depth;
} Part;

static void find_sides(const Compositing *c, const Part *part, RvImage *own, RvImage *rest)
{
    RvImage *fields = c->fields.image;
    const RvImage *depth = part->depth, *distance = part->distance;
    float deepest = 0;
    for (gsize i = 0; i < rv_image_area(distance); i++)
        deepest = rv_max(deepest, distance->data[i]);
    continue_side(depth, distance, rv_min(0.8f * part->reach, deepest / 2), rv_image_view(fields, FRONT));
    continue_side(depth, distance, -part->reach, rv_image_view(fields, BACK));
    g_autoptr(RvImage) colour =
        rv_picture_to_image(c->small, c->fields.place, depth->width, depth->height, RV_FILTER_LINEAR);
    follow_colour(depth, distance, colour, part->reach, rv_image_view(fields, BACK));
    for (gsize i = 0; i < rv_image_area(depth); i++) {
        const float front = rv_image_plane(fields, FRONT)[i], back = rv_image_plane(fields, BACK)[i];
        const float reaches = rv_image_plane(fields, DISTANCE)[i] = distance->data[i] / part->reach;
        own->data[i] = own_nearness(depth->data[i], front, back, reaches);
        rest->data[i] = (1 - c->instance->shape.behind) * rest_nearness(depth->data[i], front, back, reaches);
    }
}

/* How far each cover must come forward to stay in front of the shaped object. */
static RvImage *find_lifts(const Compositing *c, const Part *part, const RvImage *covers, const RvImage *grid)
{
    RvImage *lifts = rv_image_new_like(grid, 2);
    const float kept = 1 - c->instance->shape.behind;
    for (int y = 0; y < covers->height; y++) {
        for (int x = 0; x < covers->width; x++) {
            const float step = rv_image_row(covers, 0, y)[x], depth = rv_image_row(part->depth, 0, y)[x];
            const float shaped = c->gain * rv_image_row(c->fields.image, FRONT, y)[x] +
                                 rv_image_row(c->fields.image, OFFSET, y)[x];
            const float lift = shaped + rv_min(step, RV_COVER_GAP) - kept * depth;
            if (step == 0)
                continue;
            rv_image_row(lifts, RV_COVER_LIFT, part->box.y + y)[part->box.x + x] = rv_max(lift, least_lift);
            rv_image_row(lifts, RV_COVER_LEVEL, part->box.y + y)[part->box.x + x] = depth - step / 2;
        }
    }
    return lifts;
}

/* @sculpted is what "shaping" has made of the silhouette, which knows nothing of covers. */
static void find_fields(Compositing *c, const Part *part, const RvImage *grid, RvImage *sculpted)
{
    g_autoptr(RvImage) own = rv_image_new_like(part->depth, 1);
    g_autoptr(RvImage) rest = rv_image_new_like(part->depth, 1);
    find_sides(c, part, own, rest);
    const RvShape *shape = &c->instance->shape;
    const RvImage front = rv_image_view(c->fields.image, FRONT);
    /* What is laid on its surroundings, or given a depth of its own, had the wrong one to begin with. */
    const gboolean keeps_order = shape->attach == 0 && shape->fix == 0;
    g_autoptr(RvImage) covers =
        keeps_order ? rv_find_covers(part->depth, part->distance, &front, part->reach) : NULL;
    if (covers) {
        g_autoptr(RvImage) whole =
            rv_complete_silhouette(part->alpha, part->depth, &front, covers, part->reach);
        const RvImage back = rv_image_view(c->fields.image, BACK);
        rv_add_blurred_covers(part->alpha, whole, part->depth, &back, covers);
        rv_shaper_sculpt(shape, whole, sculpted);
    }
    const RvShaperMaps maps = {.distance = part->distance,
                               .own = own,
                               .rest = rest,
                               .sculpted = sculpted,
                               .reach = part->reach,
                               .top = covers ? 1 - RV_COVER_GAP : 1};
    RvImage offset = rv_image_view(c->fields.image, OFFSET);
    c->gain = rv_shaper_apply(shape, &maps, &offset);
    c->covers = (RvPatch){covers ? find_lifts(c, part, covers, grid) : NULL, RV_WHOLE};
}

/* What is to be added to each pixel of the row, by the nearness that it has before the object is shaped. */
static void find_row_lifts(const Compositing *c, int y, float *lifts)
{
    const int width = c->picture->width, height = c->picture->height;
    const float *row = rv_image_row(c->nearness, 0, y);
    g_autofree float *levels = g_new(float, width);
    rv_patch_row(&c->covers, RV_COVER_LIFT, width, height, y, lifts);
    rv_patch_row(&c->covers, RV_COVER_LEVEL, width, height, y, levels);
    for (int x = 0; x < width; x++)
        lifts[x] *= rv_smoothstep(-0.01f, 0.01f, row[x] - levels[x]);
}

RV_VECTORISED static void composite_row(const void *job, int y)
{
    const Compositing *c = job;
    const int width = c->picture->width, height = c->picture->height;
    const RvRect area = rv_region_pixels(c->fields.place, width, height);
    const gboolean is_crossed = c->fields.image && y >= area.y && y < area.y + area.height;
    const int first = is_crossed ? area.x : 0;
    const int end = is_crossed ? area.x + area.width : 0;
    const float gain = c->gain, kept = 1 - c->instance->shape.behind;
    float *row = rv_image_row(c->nearness, 0, y);
    g_autofree float *lifts = g_new0(float, width);
    if (c->covers.image)
        find_row_lifts(c, y, lifts);
    for (int x = 0; x < width && (kept < 1 || c->covers.image); x++)
        row[x] = x < first || x >= end ? rv_min(kept * row[x] + lifts[x], 1) : row[x];
    if (!is_crossed)
        return;

    g_autofree float *alpha = g_new(float, (gsize)(N_FIELDS + 1) * width);
    const float *fields[N_FIELDS];
    rv_matte_row(&c->instance->matte, c->picture, y, alpha);
    for (int field = 0; field < N_FIELDS; field++) {
        rv_patch_row(&c->fields, field, width, height, y, alpha + (field + 1) * width);
        fields[field] = alpha + (field + 1) * width;
    }
    guint8 *claimed = c->claimed + (gsize)y * width;
    for (int x = first; x < end; x++) {
        const float front = fields[FRONT][x], back = fields[BACK][x], distance = fields[DISTANCE][x];
        const float own = gain * own_nearness(row[x], front, back, distance) + fields[OFFSET][x];
        /* Earlier objects and covers have a depth of their own, which is no pull from this object. */
        const float as_it_is = rv_max(claimed[x] / RV_LEVELS, rv_min(lifts[x] / least_lift, 1));
        const float rest = rv_mix(rest_nearness(row[x], front, back, distance), row[x], as_it_is);
        const float share = rv_share_of_depth(alpha[x], c->instance->shape.feather);
        row[x] = rv_mix(rv_min(kept * rest + lifts[x], 1), rv_clamp(own, 0, 1), share);
        claimed[x] = MAX(claimed[x], rv_to_byte(share));
    }
}

/* Where the artist has changed a pixel's side, the cues' depth is the other side's, as if it lay on the
 * outline. */
static RvImage *measure_distance(const RvImage *alpha, const RvImage *found, RvRect box)
{
    RvImage *distance = rv_silhouette_distance(alpha, 0.5f);
    if (!found)
        return distance;
    g_autoptr(RvImage) part = rv_image_cut(found, box);
    g_autoptr(RvImage) before = rv_silhouette_distance(part, 0.5f);
    for (gsize i = 0; i < rv_image_area(distance); i++) {
        const float side = copysignf(1, distance->data[i]);
        distance->data[i] = side * rv_clamp(side * before->data[i], 0.5f, fabsf(distance->data[i]));
    }
    return distance;
}

/* Around the object, and around what has been taken from it. */
static RvRect find_box(const RvInstance *instance, const RvImage *alpha, float reach)
{
    const int margin = (int)(2 * reach + 3 * rv_image_length(alpha, instance->shape.feather)) + 2;
    const RvRect box = rv_silhouette_bounds(alpha, 0.5f, margin);
    if (box.width == 0 || !instance->found)
        return box;
    g_autoptr(RvImage) either = rv_image_copy(alpha);
    for (gsize i = 0; i < rv_image_area(alpha); i++)
        either->data[i] = rv_max(alpha->data[i], instance->found->data[i]);
    return rv_silhouette_bounds(either, 0.5f, margin);
}

static void composite(Compositing c, const RvScenery *scenery, int index)
{
    const RvImage alpha = rv_image_view(scenery->mattes, index);
    const RvImage sculpted = rv_image_view(scenery->shaping->images[0], index);
    const float reach = rv_max(rv_image_length(&alpha, blur_reach), 1);
    const RvRect box = find_box(c.instance, &alpha, reach);
    g_autoptr(RvImage) fields = box.width > 0 ? rv_image_new(box.width, box.height, N_FIELDS) : NULL;
    c.fields = (RvPatch){fields, rv_rect_region(box, alpha.width, alpha.height)};
    if (fields) {
        g_autoptr(RvImage) own_alpha = rv_image_cut(&alpha, box);
        g_autoptr(RvImage) own_sculpted = rv_image_cut(&sculpted, box);
        g_autoptr(RvImage) distance = measure_distance(own_alpha, c.instance->found, box);
        g_autoptr(RvImage) small = rv_image_resize_like(c.nearness, &alpha);
        g_autoptr(RvImage) depth = cut_depth(small, scenery->inside, box);
        find_fields(&c, &(Part){box, reach, own_alpha, distance, depth}, small, own_sculpted);
        if (c.covers.image)
            rv_spread_lifts(small, &alpha, c.covers.image);
    }
    rv_parallel_rows(c.picture->height, composite_row, &c);
    rv_image_unref(c.covers.image);
}

void rv_composite_objects(const RvScenery *scenery, RvImage *nearness)
{
    const GArray *instances = rv_instances_of(scenery->shaping);
    g_autofree guint8 *claimed = g_malloc0(rv_image_area(nearness));
    for (int i = 0; i < (int)instances->len && rv_check_not_cancelled(NULL); i++)
        composite((Compositing){.instance = &g_array_index(instances, RvInstance, i),
                                .picture = scenery->picture,
                                .small = scenery->small,
                                .nearness = nearness,
                                .claimed = claimed},
                  scenery, i);
}
