#include "rv-plate-steps.h"

#include "rv-morphology.h"

/* In pixels either side of its crest: what is wider is a steep surface, not a blurred step. */
enum { WIDEST_RAMP = 6 };
/* Steps within this many pixels of each other are neighbours. */
enum { NEIGHBOURS = 4 };
/* A video's edges are measured at every so many pixels. */
enum { VIDEO_SPACING = 4 };
enum { SPUR_BLOCK = 8 };
/* In pixels: the widest gap within one outline, and the least of it that must be sure. */
enum { GAP = 2, SHORTEST_TEAR = 16 };

/* Where the colours show no clean edge, a tear would cut through hairs, and this much more is stretched. */
static const float ragged_patience = 2.2f;

/* @line runs through the pixel @at, of @length, with @stride between its values. */
static gboolean measure_ramp(const float *line, gssize stride, int at, int length, RvDepthStep *step,
                             int *crossing)
{
    const float rise = line[(at + 1) * stride] - line[at * stride];
    const float sign = copysignf(1, rise);
    const float crest = fabsf(rise);
    if ((at > 0 && sign * (line[at * stride] - line[(at - 1) * stride]) >= crest) ||
        (at + 2 < length && sign * (line[(at + 2) * stride] - line[(at + 1) * stride]) > crest))
        return FALSE;
    int first = at, last = at + 1;
    /* A ledge of one pixel does not end it. */
    const float gentle = 0.12f * crest;
    while (first > MAX(at - WIDEST_RAMP, 0) &&
           (sign * (line[first * stride] - line[(first - 1) * stride]) > gentle ||
            (first > 1 && sign * (line[first * stride] - line[(first - 2) * stride]) > 2 * gentle)))
        first--;
    while (last < MIN(at + 1 + WIDEST_RAMP, length - 1) &&
           (sign * (line[(last + 1) * stride] - line[last * stride]) > gentle ||
            (last + 2 < length && sign * (line[(last + 2) * stride] - line[last * stride]) > 2 * gentle)))
        last++;
    /* The ramp's foot and shoulder are rounded, so its two depths lie a little further out. */
    const float before = rv_min(sign * line[first * stride], sign * line[MAX(first - 2, 0) * stride]);
    const float after = rv_max(sign * line[last * stride], sign * line[MIN(last + 2, length - 1) * stride]);
    step->near = rv_max(sign * before, sign * after);
    step->far = rv_min(sign * before, sign * after);
    step->near_side = (int)sign;
    for (*crossing = first;
         *crossing + 1 < last && sign * (line[(*crossing + 1) * stride] - (step->near + step->far) / 2) < 0;)
        ++*crossing;
    return crest > 0.13f * (step->near - step->far);
}

static gboolean is_on_matte(const RvPlateWork *work, const RvDepthStep *step)
{
    const int dx = 3 * step->is_upright * step->near_side, dy = 3 * !step->is_upright * step->near_side;
    return work->matte && rv_image_at(work->matte, 0, step->x + dx, step->y + dy) -
                                  rv_image_at(work->matte, 0, step->x - dx, step->y - dy) >
                              0.6f;
}

/* The greatest step that the depth's own error could explain, at three deviations. */
static float find_unsure_step(const RvPlateWork *work, const RvDepthStep *step)
{
    if (is_on_matte(work, step))
        return 0;
    if (!work->uncertainty)
        return work->greatest_stretch;
    return rv_min(1.5f * rv_image_row(work->uncertainty, 0, step->y)[step->x], work->greatest_stretch);
}

static void consider(const RvPlateWork *work, int x, int y, gboolean is_upright, GArray *steps)
{
    const RvImage *map = work->nearness;
    const int dx = is_upright, dy = !is_upright;
    const float across = rv_image_at(map, 0, x + dx, y + dy) - rv_image_at(map, 0, x, y);
    const float along = rv_image_at(map, 0, x + dy, y + dx) - rv_image_at(map, 0, x - dy, y - dx);
    RvDepthStep step = {x, y, is_upright};
    if (fabsf(across) < 0.35f * fabsf(along) ||
        !(is_upright ? measure_ramp(rv_image_row(map, 0, y), 1, x, map->width, &step, &step.x)
                     : measure_ramp(map->data + x, map->width, y, map->height, &step, &step.y)))
        return;
    if (step.near - step.far >= rv_max(work->least_step, 0.5f * find_unsure_step(work, &step)) &&
        rv_is_opaque_at(work->picture, step.x, step.y) &&
        rv_is_opaque_at(work->picture, step.x + dx, step.y + dy))
        g_array_append_val(steps, step);
}

RV_VECTORISED static void find_steps(const RvPlateWork *work, GArray *steps)
{
    const RvImage *map = work->nearness;
    const int width = map->width;
    const float least_slope = work->least_step / 5;
    g_autofree guint8 *flags = g_new0(guint8, width);
    for (int turn = 0; turn < 2 * map->height - 1; turn++) {
        const gboolean is_upright = turn % 2 == 0;
        const float *row = rv_image_row(map, 0, turn / 2), *next = row + (is_upright ? 1 : width);
        const int count = width - is_upright;
#pragma omp simd
        for (int x = 0; x < count; x++)
            flags[x] = fabsf(next[x] - row[x]) > least_slope;
        for (const guint8 *flag = flags; (flag = memchr(flag, 1, flags + count - flag)); flag++)
            consider(work, (int)(flag - flags), turn / 2, is_upright, steps);
    }
}

static void mark_places(const RvPlateWork *work, const GArray *steps, gboolean is_set)
{
    for (guint i = 0; i < steps->len; i++) {
        const RvDepthStep *step = &g_array_index(steps, RvDepthStep, i);
        *rv_plate_place(work, step->x, step->y) = is_set ? (int)i + 1 : 0;
    }
}

/* Moves the steps that are joined to the last of @outline from the places to its end. */
static void follow_outline(const RvPlateWork *work, const GArray *found, GArray *outline)
{
    for (guint i = 0; i < outline->len; i++) {
        const RvDepthStep from = g_array_index(outline, RvDepthStep, i);
        for (int y = MAX(from.y - GAP, 0); y <= MIN(from.y + GAP, work->plate->height - 1); y++) {
            for (int x = MAX(from.x - GAP, 0); x <= MIN(from.x + GAP, work->plate->width - 1); x++) {
                int *place = rv_plate_place(work, x, y);
                if (*place)
                    g_array_append_val(outline, g_array_index(found, RvDepthStep, *place - 1));
                *place = 0;
            }
        }
    }
}

/* Two layers cannot hold three surfaces, so a lesser step close to a great one is left to be stretched. */
static void drop_spurs(const RvPlateWork *work, GArray *steps)
{
    g_autoptr(RvImage) heights =
        rv_image_new(work->plate->width / SPUR_BLOCK + 1, work->plate->height / SPUR_BLOCK + 1, 1);
    RvDepthStep *all = (RvDepthStep *)(void *)steps->data;
    for (guint i = 0; i < steps->len; i++) {
        float *height = rv_image_row(heights, 0, all[i].y / SPUR_BLOCK) + all[i].x / SPUR_BLOCK;
        *height = rv_max(*height, all[i].near - all[i].far);
    }
    rv_image_replace(&heights, rv_dilate_square(heights, 1));
    guint kept = 0;
    for (guint i = 0; i < steps->len; i++) {
        const float greatest = rv_image_row(heights, 0, all[i].y / SPUR_BLOCK)[all[i].x / SPUR_BLOCK];
        if (all[i].near - all[i].far >= rv_min(0.6f * greatest, work->greatest_stretch))
            all[kept++] = all[i];
    }
    g_array_set_size(steps, kept);
}

/* An outline is torn open or stretched over as a whole, because each change from one to the other shows. */
static GArray *keep_sure_outlines(const RvPlateWork *work, const GArray *found)
{
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(RvDepthStep));
    g_autoptr(GArray) outline = g_array_new(FALSE, FALSE, sizeof(RvDepthStep));
    mark_places(work, found, TRUE);
    for (guint i = 0; i < found->len; i++) {
        const RvDepthStep *first = &g_array_index(found, RvDepthStep, i);
        int *place = rv_plate_place(work, first->x, first->y);
        if (!*place)
            continue;
        *place = 0;
        g_array_append_val(g_array_set_size(outline, 0), *first);
        follow_outline(work, found, outline);
        guint sure = 0;
        for (guint j = 0; j < outline->len; j++) {
            const RvDepthStep *step = &g_array_index(outline, RvDepthStep, j);
            const gboolean is_ragged = work->uncertainty && rv_plate_is_ragged(work, step);
            sure += step->near - step->far > (is_ragged ? ragged_patience : 1) * find_unsure_step(work, step);
        }
        if (sure >= SHORTEST_TEAR && 4 * sure >= outline->len)
            g_array_append_vals(kept, outline->data, outline->len);
    }
    return kept;
}

/* One that was measured at a glancing angle has missed some of the height. */
static inline float weigh(const RvDepthStep *step)
{
    return rv_square(rv_square(rv_square(step->near - step->far)));
}

/* Each step was measured along its own line. Unless neighbours agree on their depths, the outline frays when
 * it moves. A step that is only the shoulder of a greater one is dropped. */
RV_VECTORISED static GArray *agree_on_depths(const RvPlateWork *work, const GArray *found)
{
    const RvDepthStep *steps = (const RvDepthStep *)(gconstpointer)found->data;
    mark_places(work, found, TRUE);
    GArray *agreed = g_array_sized_new(FALSE, FALSE, sizeof(RvDepthStep), found->len);
    for (const RvDepthStep *step = steps; step < steps + found->len; step++) {
        float total = weigh(step), near = total * step->near, far = total * step->far;
        RvEdge edge = {0};
        float measured = 0;
        for (int y = MAX(step->y - NEIGHBOURS, 0); y <= MIN(step->y + NEIGHBOURS, work->plate->height - 1);
             y++) {
            const int *places = rv_plate_place(work, 0, y);
            for (int x = MAX(step->x - NEIGHBOURS, 0); x <= MIN(step->x + NEIGHBOURS, work->plate->width - 1);
                 x++) {
                if (!places[x])
                    continue;
                const RvDepthStep *other = &steps[places[x] - 1];
                const float shared = rv_min(step->near, other->near) - rv_max(step->far, other->far);
                const float weight = shared > 0.6f * (step->near - step->far) ? weigh(other) : 0;
                near += weight * other->near;
                far += weight * other->far;
                measured += other->edge.blur > 0 ? weight : 0;
                edge.blur += weight * other->edge.blur;
                edge.reach += weight * other->edge.reach;
                edge.plainness += weight * other->edge.plainness;
                total += weight;
            }
        }
        RvDepthStep mean = *step;
        mean.near = near / total;
        mean.far = far / total;
        mean.edge = measured > 0
                        ? (RvEdge){edge.blur / measured, edge.reach / measured, edge.plainness / measured}
                        : RV_SHARP_EDGE;
        if (fabsf(mean.near + mean.far - step->near - step->far) < step->near - step->far)
            g_array_append_val(agreed, mean);
    }
    mark_places(work, found, FALSE);
    return agreed;
}

RV_VECTORISED GArray *rv_plate_find_steps(const RvPlateWork *work)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(RvDepthStep));
    find_steps(work, found);
    if (work->greatest_stretch > 0) {
        g_autoptr(GArray) all = found;
        drop_spurs(work, all);
        found = keep_sure_outlines(work, all);
    }
    for (guint i = 0; i < found->len; i++) {
        RvDepthStep *step = &g_array_index(found, RvDepthStep, i);
        if (!work->is_video || (step->is_upright ? step->y : step->x) % VIDEO_SPACING == 0)
            step->edge = rv_plate_measure_edge(work, step);
    }
    return agree_on_depths(work, found);
}
