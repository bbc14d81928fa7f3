#include "rv-composite.h"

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

typedef struct {
    const RvFigure *figure;
    const RvPicture *picture, *small;
    RvPatch fields;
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
    const float plain_say = 0.01f;
    for (gsize i = 0; i < rv_image_area(depth); i++)
        back.data[i] =
            (spread->data[i] + plain_say * back.data[i]) / (rv_image_plane(spread, 1)[i] + plain_say);
}

/* In the bars the depth is no part of the scene, and that of the nearest row or column stands in. */
static RvImage *shrink_depth(const Compositing *c, RvRegion inside, RvRect box, const RvImage *grid)
{
    const RvRect scene = rv_region_pixels(inside, grid->width, grid->height);
    g_autoptr(RvImage) small = rv_image_resize_like(c->nearness, grid);
    const int left = scene.x + (scene.x > 0), right = scene.x + scene.width - 1 - (scene.x > 0);
    const int top = scene.y + (scene.y > 0), bottom = scene.y + scene.height - 1 - (scene.y > 0);
    RvImage *part = rv_image_new(box.width, box.height, 1);
    for (int y = 0; y < box.height; y++)
        for (int x = 0; x < box.width; x++)
            rv_image_row(part, 0, y)[x] =
                rv_image_at(small, 0, CLAMP(box.x + x, left, right), CLAMP(box.y + y, top, bottom));
    return part;
}

static void find_fields(Compositing *c, const RvImage *depth, const RvImage *distance,
                        const RvImage *sculpted, float reach)
{
    RvImage *fields = c->fields.image;
    float deepest = 0;
    for (gsize i = 0; i < rv_image_area(distance); i++)
        deepest = rv_max(deepest, distance->data[i]);
    continue_side(depth, distance, rv_min(0.8f * reach, deepest / 2), rv_image_view(fields, FRONT));
    continue_side(depth, distance, -reach, rv_image_view(fields, BACK));
    g_autoptr(RvImage) colour =
        rv_picture_to_image(c->small, c->fields.place, depth->width, depth->height, RV_FILTER_LINEAR);
    follow_colour(depth, distance, colour, reach, rv_image_view(fields, BACK));

    g_autoptr(RvImage) own = rv_image_new_like(depth, 1);
    g_autoptr(RvImage) rest = rv_image_new_like(depth, 1);
    for (gsize i = 0; i < rv_image_area(depth); i++) {
        const float front = rv_image_plane(fields, FRONT)[i], back = rv_image_plane(fields, BACK)[i];
        const float reaches = rv_image_plane(fields, DISTANCE)[i] = distance->data[i] / reach;
        own->data[i] = own_nearness(depth->data[i], front, back, reaches);
        rest->data[i] = (1 - c->figure->shape.behind) * rest_nearness(depth->data[i], front, back, reaches);
    }
    RvImage offset = rv_image_view(fields, OFFSET);
    c->gain = rv_shaper_apply(
        &c->figure->shape,
        &(RvShaperMaps){.distance = distance, .own = own, .rest = rest, .sculpted = sculpted, .reach = reach},
        &offset);
}

RV_VECTORISED static void composite_row(const void *job, int y)
{
    const Compositing *c = job;
    const int width = c->picture->width, height = c->picture->height;
    const RvRect area = rv_region_pixels(c->fields.place, width, height);
    const gboolean is_crossed = c->fields.image && y >= area.y && y < area.y + area.height;
    const int first = is_crossed ? area.x : 0, end = is_crossed ? area.x + area.width : 0;
    const float gain = c->gain, kept = 1 - c->figure->shape.behind;
    float *row = rv_image_row(c->nearness, 0, y);
    for (int x = 0; x < width && kept < 1; x++)
        row[x] *= x < first || x >= end ? kept : 1;
    if (!is_crossed)
        return;

    g_autofree float *alpha = g_new(float, (gsize)(N_FIELDS + 1) * width);
    const float *fields[N_FIELDS];
    rv_matte_row(&c->figure->matte, c->picture, y, alpha);
    for (int field = 0; field < N_FIELDS; field++) {
        rv_patch_row(&c->fields, field, width, height, y, alpha + (field + 1) * width);
        fields[field] = alpha + (field + 1) * width;
    }
    guint8 *claimed = c->claimed + (gsize)y * width;
    for (int x = first; x < end; x++) {
        const float front = fields[FRONT][x], back = fields[BACK][x], distance = fields[DISTANCE][x];
        const float own = gain * own_nearness(row[x], front, back, distance) + fields[OFFSET][x];
        const float rest =
            rv_mix(rest_nearness(row[x], front, back, distance), row[x], claimed[x] / RV_LEVELS);
        const float share = rv_share_of_depth(alpha[x]);
        row[x] = rv_mix(kept * rest, rv_clamp(own, 0, 1), share);
        claimed[x] = MAX(claimed[x], rv_to_byte(share));
    }
}

static void composite(Compositing c, const RvScenery *scenery, int index)
{
    const RvImage alpha = rv_image_view(scenery->mattes, index),
                  sculpted = rv_image_view(scenery->shaping->images[0], index);
    const float reach = rv_max(rv_image_length(&alpha, blur_reach), 1);
    const RvRect box = rv_silhouette_bounds(&alpha, 0.5f, (int)(2 * reach) + 2);
    g_autoptr(RvImage) fields = box.width > 0 ? rv_image_new(box.width, box.height, N_FIELDS) : NULL;
    c.fields = (RvPatch){fields, rv_rect_region(box, alpha.width, alpha.height)};
    if (fields) {
        g_autoptr(RvImage) own_alpha = rv_image_cut(&alpha, box);
        g_autoptr(RvImage) own_sculpted = rv_image_cut(&sculpted, box);
        g_autoptr(RvImage) distance = rv_silhouette_distance(own_alpha, 0.5f);
        g_autoptr(RvImage) depth = shrink_depth(&c, scenery->inside, box, &alpha);
        find_fields(&c, depth, distance, own_sculpted, reach);
    }
    rv_parallel_rows(c.picture->height, composite_row, &c);
}

void rv_composite_objects(const RvScenery *scenery, RvImage *nearness)
{
    const GArray *figures = rv_figures_of(scenery->shaping);
    g_autofree guint8 *claimed = g_malloc0(rv_image_area(nearness));
    for (int i = 0; i < (int)figures->len && rv_check_not_cancelled(NULL); i++)
        composite((Compositing){.figure = &g_array_index(figures, RvFigure, i),
                                .picture = scenery->picture,
                                .small = scenery->small,
                                .nearness = nearness,
                                .claimed = claimed},
                  scenery, i);
}
