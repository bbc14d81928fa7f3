/* Whatever changes quickly in a map cuts the lines that cross it, once it is warped. So all but the steps
 * with a second layer are spread out, and mostly over their far side, where a stretch shows least. */
#include "rv-plate.h"

enum { SWEEPS = 20 };

/* In percent of the size: how far near things grow, and the deviation of the blur that follows. */
static const float growth = 0.35f, deviation = 0.3f;
/* In nearness for each percent of the size. At 3 % parallax, an eye then stretches by about a half. */
static const float steepest = 0.3f;

/* Each side of an outline takes its own depth right up to it. */
static RvImage *sharpen_steps(const RvPlateWork *work)
{
    RvImage *map = rv_image_copy(work->nearness);
    for (const RvPlateCell *cell = work->cells; cell < work->cells + work->count; cell++) {
        if (cell->kind != RV_CELL_SOFT)
            continue;
        float *own = rv_image_row(map, 0, cell->y) + cell->x;
        *own = cell->distance > 0 ? rv_max(*own, cell->near) : rv_min(*own, cell->far);
    }
    return map;
}

/* Two channels: 1 where a pixel is on one surface with the next to its right, and with the one below. */
static RvImage *find_links(const RvPlateWork *work, const RvImage *map)
{
    RvImage *links = rv_image_new_like(map, 2);
    for (int down = 0; down < 2; down++) {
        for (int y = 0; y < map->height - down; y++) {
            const float *own = rv_image_row(map, 0, y), *next = own + (down ? map->width : 1);
            float *link = rv_image_row(links, down, y);
            for (int x = 0; x < map->width - !down; x++) {
                const RvPlateCell *cell = rv_plate_cell_at(work, x, y);
                const RvPlateCell *other = rv_plate_cell_at(work, x + !down, y + down);
                const gboolean is_torn =
                    cell && other &&
                    fabsf(next[x] - own[x]) > 0.5f * rv_min(cell->near - cell->far, other->near - other->far);
                link[x] = !is_torn;
            }
        }
    }
    return links;
}

/* By how much the linked neighbour @stride after each pixel is higher, and the pixel than that before it. */
typedef struct {
    const float *after, *before;
} Rises;

/* @scratch starts with a row of zeroes. */
static inline Rises find_rises(const RvImage *map, const float *links, int stride, float *scratch)
{
    const gsize area = rv_image_area(map);
    const float *values = map->data;
    float *after = scratch + map->width;
#pragma omp simd
    for (gsize i = 0; i < area - stride; i++)
        after[i] = links[i] * (values[i + stride] - values[i]);
    memset(after + area - stride, 0, stride * sizeof(float));
    return (Rises){after, after - stride};
}

/* Each pixel comes to within @slack of its nearer neighbour. */
static inline void grow(RvImage *map, Rises rises, float slack)
{
    const gsize area = rv_image_area(map);
    float *values = map->data;
#pragma omp simd
    for (gsize i = 0; i < area; i++)
        values[i] += rv_max(rv_max(rises.after[i], -rises.before[i]) - slack, 0);
}

static inline void blur(RvImage *map, Rises rises)
{
    const gsize area = rv_image_area(map);
    float *values = map->data;
#pragma omp simd
    for (gsize i = 0; i < area; i++)
        values[i] += (rises.after[i] - rises.before[i]) / 3;
}

RV_VECTORISED static void spread_steps(RvImage *map, const RvImage *links)
{
    g_autofree float *scratch = g_new0(float, rv_image_area(map) + map->width);
    const float slope = steepest / rv_image_length(map, 1);
    const int growths = rv_round(rv_image_length(map, growth)), slopes = growths + (int)(0.5f / slope);
    /* A mean of three has a variance of two thirds. */
    const int blurs = rv_round(1.5f * rv_square(rv_image_length(map, deviation)));
    for (int pass = 0; pass < slopes + blurs; pass++) {
        for (int down = 0; down < 2; down++) {
            const Rises rises = find_rises(map, rv_image_plane(links, down), down ? map->width : 1, scratch);
            if (pass < slopes)
                grow(map, rises, pass < growths ? 0 : slope);
            else
                blur(map, rises);
        }
    }
}

/* The depth just across the cell's outline, unless that is not the side which it was found to be. */
static float look_across(const RvPlateCell *cell, const RvImage *eased)
{
    const float onwards = 1 + 1.5f / rv_max(hypotf(cell->to_outline[0], cell->to_outline[1]), 1);
    const float seen = rv_image_at(eased, 0, cell->x + rv_round(onwards * (float)cell->to_outline[0]),
                                   cell->y + rv_round(onwards * (float)cell->to_outline[1]));
    const float expected = cell->distance > 0 ? cell->far : cell->near;
    return fabsf(seen - expected) < 0.4f * (cell->near - cell->far) ? seen : expected;
}

/* So that each layer joins the surface that it continues. */
static void take_eased_depths(const RvPlateWork *work, const RvImage *eased)
{
    for (RvPlateCell *cell = work->cells; cell < work->cells + work->count; cell++) {
        if (cell->kind == RV_CELL_BEYOND)
            continue;
        const float own = rv_image_at(eased, 0, cell->x, cell->y), other = look_across(cell, eased);
        cell->near = rv_max(own, other);
        cell->far = rv_min(own, other);
    }
}

/* The layer that is not the cell's own becomes the mean of its neighbours on that surface. */
static void smooth_other_layer(const RvPlateWork *work, RvPlateCell *cell)
{
    float *depth = cell->distance > 0 ? &cell->far : &cell->near;
    float sum = *depth, count = 1;
    for (int way = 0; way < 4; way++) {
        const RvPlateCell *other =
            rv_plate_cell_at(work, rv_clamp_index(cell->x + rv_way_x[way], work->plate->width),
                             rv_clamp_index(cell->y + rv_way_y[way], work->plate->height));
        if (!other)
            continue;
        const float beside = cell->distance > 0 ? other->far : other->near;
        if (fabsf(beside - *depth) < 0.7f * rv_max(cell->near - cell->far, other->near - other->far)) {
            sum += beside;
            count++;
        }
    }
    *depth = sum / count;
}

static void smooth_other_layers(const RvPlateWork *work)
{
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (int i = 0; i < work->count; i++) {
            RvPlateCell *cell = &work->cells[sweep % 2 ? work->count - 1 - i : i];
            if (cell->kind != RV_CELL_BEYOND)
                smooth_other_layer(work, cell);
        }
    }
}

void rv_plate_ease(RvPlateWork *work)
{
    g_autoptr(RvImage) sharp = sharpen_steps(work);
    g_autoptr(RvImage) links = find_links(work, sharp);
    RvImage *eased = rv_image_copy(sharp);
    work->plate->eased = eased;
    spread_steps(eased, links);
    /* What is certain, such as a painted stroke, stays as it is. */
    for (gsize i = 0; i < rv_image_area(eased); i++)
        eased->data[i] =
            rv_mix(sharp->data[i], eased->data[i], rv_smoothstep(0, 0.01f, work->uncertainty->data[i]));
    take_eased_depths(work, eased);
    smooth_other_layers(work);
}
