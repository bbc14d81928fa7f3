/* Continuing the background's structure and grain behind an outline, by copying from elsewhere in it. A grid
 * of nodes searches for where to copy from, by PatchMatch (Barnes, Shechtman, Finkelstein and Goldman, 2009).
 */
#include "rv-parallel.h"
#include "rv-plate.h"

enum { NODE = 8, UNUSABLE = 255, ROUNDS = 3, RANDOM_TRIES = 9 };
/* A node's patch has this many samples a side, this far apart. */
enum { PATCH = 9, STRIDE = 3 };

typedef struct {
    const RvPlateCell *cell; /* The one that stands for it. NULL where nothing is to be invented. */
    RvPlatePlace way;
    float cost;
    RvRgba shift;    /* What the copy's colours lack. */
    float structure; /* How much of the background's shapes the copy explains, from 0 to 1. */
    float grain;     /* The gain that gives it the grain of the background. */
    float roughest;  /* As a cell's, from 0 to 1. */
} Node;

typedef struct {
    const RvPlateWork *work;
    guint8 *levels; /* By pixel: its nearness, or UNUSABLE unless it shows one surface alone. */
    int across, down;
    Node *nodes, *next;
    int round;
} Texturing;

/* The background that is seen around a node's stretch of outline. */
typedef struct {
    int count, limit;
    RvPlatePlace places[PATCH * PATCH];
    RvRgba colours[PATCH * PATCH];
} Patch;

static int level_of(float nearness)
{
    return (int)(rv_clamp(nearness, 0, 1) * (UNUSABLE - 1));
}

static inline gboolean is_usable(const Texturing *t, int x, int y, int limit)
{
    const RvPlate *plate = t->work->plate;
    return x > 1 && y > 1 && x < plate->width - 2 && y < plate->height - 2 &&
           t->levels[(gsize)y * plate->width + x] <= limit;
}

RV_VECTORISED static guint8 *find_levels(const RvPlateWork *work)
{
    const gsize area = rv_image_area(work->nearness);
    const float *nearness = work->nearness->data;
    guint8 *levels = g_malloc(area);
#pragma omp simd
    for (gsize i = 0; i < area; i++)
        levels[i] = (guint8)(int)(nearness[i] * (UNUSABLE - 1));
    for (gsize i = 0; work->picture->has_alpha && i < area; i++)
        if (rv_encoded_at(work->picture, (int)(i % work->plate->width), (int)(i / work->plate->width))[3] <
            0.99f)
            levels[i] = UNUSABLE;
    for (const RvPlateCell *cell = work->cells; cell < work->cells + work->count; cell++)
        if (cell->kind == RV_CELL_SOFT &&
            (cell->distance > 0 ? cell->distance < 3 : cell->clear < 0.97f || cell->spill > 0.8f))
            levels[(gsize)cell->y * work->plate->width + cell->x] = UNUSABLE;
    return levels;
}

static void gather_patch(const Texturing *t, const RvPlateCell *cell, Patch *patch)
{
    patch->count = 0;
    patch->limit = level_of(rv_cell_limit(cell));
    for (int i = 0; i < PATCH * PATCH; i++) {
        const RvPlatePlace place = {cell->x + cell->to_outline[0] + STRIDE * (i % PATCH - PATCH / 2),
                                    cell->y + cell->to_outline[1] + STRIDE * (i / PATCH - PATCH / 2)};
        if (is_usable(t, place.x, place.y, patch->limit)) {
            patch->places[patch->count] = place;
            patch->colours[patch->count++] = rv_encoded_at(t->work->picture, place.x, place.y);
        }
    }
}

/* How many of five places over the node cannot be copied to from that way off. */
static int count_gaps(const Texturing *t, const RvPlateCell *cell, RvPlatePlace way, int limit)
{
    int gaps = 0;
    for (int i = 0; i < 5; i++)
        gaps += !is_usable(t, cell->x + way.x + (i < 4 ? NODE * (i % 2) - NODE / 2 : 0),
                           cell->y + way.y + (i < 4 ? NODE * (i / 2) - NODE / 2 : 0), limit);
    return gaps;
}

/* How far the colours that would be copied lie from the nearest that the patch has, as a mean square. */
static inline float measure_strangeness(const Texturing *t, const Patch *patch, const RvPlateCell *cell,
                                        RvPlatePlace way, RvRgba shift)
{
    float sum = 0;
    for (int i = 0; i < 9 && patch->count > 0; i++) {
        const int x = cell->x + way.x + (i % 3 - 1) * 5, y = cell->y + way.y + (i / 3 - 1) * 5;
        if (!is_usable(t, x, y, patch->limit))
            continue;
        const RvRgba colour = rv_encoded_at(t->work->picture, x, y) + shift;
        float least = INFINITY;
        for (int j = 0; j < patch->count; j += 2)
            least = rv_min(least, rv_rgb_dot(colour - patch->colours[j], colour - patch->colours[j]));
        sum += rv_max(least - 0.02f, 0);
    }
    return sum / 9;
}

/* A difference that is the same all over can be made up for, and counts little. */
static void try_way(const Texturing *t, const Patch *patch, RvPlatePlace way, float bonus, Node *node)
{
    const int gaps = count_gaps(t, node->cell, way, patch->limit);
    if (gaps > 3 || ABS(way.x) + ABS(way.y) < NODE / 2)
        return;
    RvRgba sum = {0}, squares = {0};
    int count = 0;
    for (int i = 0; i < patch->count; i++) {
        const int x = patch->places[i].x + way.x, y = patch->places[i].y + way.y;
        if (!is_usable(t, x, y, patch->limit))
            continue;
        const RvRgba difference = patch->colours[i] - rv_encoded_at(t->work->picture, x, y);
        sum += difference;
        squares += difference * difference;
        count++;
    }
    const RvRgba shift = sum / (float)MAX(count, 1);
    const float missed = (float)(patch->count + 1) / (float)(count + 1);
    const float other_depth =
        (float)t->levels[(gsize)rv_clamp_index(node->cell->y + way.y, t->work->plate->height) *
                             t->work->plate->width +
                         rv_clamp_index(node->cell->x + way.x, t->work->plate->width)] /
            UNUSABLE -
        node->cell->far;
    const float unlike =
        count ? (squares[0] + squares[1] + squares[2]) / (float)count - 0.6f * rv_rgb_dot(shift, shift)
              : 0.1f;
    const float penalty = bonus * missed * missed * (1 + 0.7f * (float)gaps + 3 * fabsf(other_depth));
    if (penalty * (unlike + 2e-4f) >= node->cost)
        return;
    const float cost = penalty * (unlike + 2e-4f + 3 * measure_strangeness(t, patch, node->cell, way, shift));
    if (cost < node->cost)
        *node = (Node){.cell = node->cell, .way = way, .cost = cost, .shift = shift};
}

static int random_within(guint32 *state, int reach)
{
    *state = *state * 1664525 + 1013904223;
    return (int)((guint64)(*state >> 8) * (2 * reach + 1) >> 24) - reach;
}

RV_VECTORISED static void search_row(const void *job, int row)
{
    const Texturing *t = job;
    const int reach = (int)rv_image_length(t->work->nearness, 12) + 2 * NODE;
    for (int column = 0; column < t->across; column++) {
        const int index = row * t->across + column;
        Node *node = &t->next[index];
        *node = t->nodes[index];
        if (!node->cell)
            continue;
        Patch patch;
        gather_patch(t, node->cell, &patch);
        /* Neighbours that copy from one place leave no seam, which is worth a slightly worse match. */
        for (int way = 0; way < 4; way++) {
            const Node *other = &t->nodes[rv_clamp_index(row + rv_way_y[way], t->down) * t->across +
                                          rv_clamp_index(column + rv_way_x[way], t->across)];
            if (other->cell && isfinite(other->cost))
                try_way(t, &patch, other->way, 0.8f, node);
        }
        guint32 state = (guint32)(index * ROUNDS + t->round) * 2654435761U;
        for (int i = 0; i < RANDOM_TRIES; i++) {
            const RvPlatePlace start =
                i < 4 || !isfinite(node->cost)
                    ? (RvPlatePlace){node->cell->to_outline[0], node->cell->to_outline[1]}
                    : node->way;
            const int spread = MAX(reach >> (i < 4 ? i / 2 : i - 2), 1), dx = random_within(&state, spread);
            try_way(t, &patch, (RvPlatePlace){start.x + dx, start.y + random_within(&state, spread / 2 + 1)},
                    1, node);
        }
    }
}

/* Always the same few ways, in the same order. What is copied then moves with the background. */
static void choose_steadily(const Texturing *t, Node *node)
{
    static const RvPlatePlace ways[] = {{2, 0},  {-2, 0},  {4, 0}, {-4, 0}, {0, -2}, {0, 2},
                                        {3, -3}, {-3, -3}, {7, 0}, {-7, 0}, {0, -5}, {0, 5}};
    const int unit = (int)rv_image_length(t->work->nearness, 1.2f) + 3;
    for (gsize i = 0; i < G_N_ELEMENTS(ways) && node->cost > 0; i++) {
        const RvPlatePlace way = {unit * ways[i].x, unit * ways[i].y};
        const float gaps = (float)count_gaps(t, node->cell, way, level_of(rv_cell_limit(node->cell)));
        if (gaps < rv_min(node->cost, 5))
            *node = (Node){.cell = node->cell, .way = way, .cost = gaps, .grain = 1, .roughest = 0.2f};
    }
}

static float roughness_at(const RvPicture *picture, int x, int y)
{
    const RvRgba step = rv_encoded_at(picture, x + 1, y) - rv_encoded_at(picture, x, y);
    return fabsf(step[0]) + fabsf(step[1]) + fabsf(step[2]);
}

/* The best match of a fine texture is a smoother one, so its grain is raised again. */
RV_VECTORISED static void judge_row(const void *job, int row)
{
    const Texturing *t = job;
    const RvPicture *picture = t->work->picture;
    for (Node *node = t->nodes + row * t->across; node < t->nodes + (row + 1) * t->across; node++) {
        if (!node->cell || !isfinite(node->cost))
            continue;
        Patch patch;
        gather_patch(t, node->cell, &patch);
        RvRgba mean = {0};
        for (int i = 0; i < patch.count; i++)
            mean += patch.colours[i] / (float)patch.count;
        float variance = 1e-3f, unexplained = 1e-3f, own = 0.01f, copied = 0.01f;
        for (int i = 0; i < patch.count; i++) {
            const RvPlatePlace place = patch.places[i], from = {place.x + node->way.x, place.y + node->way.y};
            if (!is_usable(t, from.x, from.y, patch.limit))
                continue;
            const RvRgba miss = patch.colours[i] - rv_encoded_at(picture, from.x, from.y) - node->shift;
            variance += rv_rgb_dot(patch.colours[i] - mean, patch.colours[i] - mean);
            unexplained += rv_rgb_dot(miss, miss);
            own += roughness_at(picture, place.x, place.y);
            copied += roughness_at(picture, from.x, from.y);
        }
        node->structure = rv_clamp(1 - unexplained / variance, 0.03f, 0.9f);
        node->grain = rv_clamp(0.9f * own / copied, 0.6f, 2);
        node->roughest = rv_min(0.02f + 4 * own / (float)MAX(patch.count, 1), 1);
    }
}

static inline RvRgba mean_around(const RvPicture *picture, int x, int y)
{
    return 0.2f * (rv_encoded_at(picture, x, y) + rv_encoded_at(picture, x - 2, y - 1) +
                   rv_encoded_at(picture, x + 1, y - 2) + rv_encoded_at(picture, x - 1, y + 2) +
                   rv_encoded_at(picture, x + 2, y + 1));
}

/* Shapes are blended from the four nodes around the cell. Grain would fade by that, so its seams are short,
 * and it is raised again in them. */
static void paint_cell(const Texturing *t, RvPlateCell *cell)
{
    const RvPicture *picture = t->work->picture;
    const float u = ((float)(cell->x + t->work->plate->margin) + 0.5f) / NODE + 0.5f;
    const float v = ((float)cell->y + 0.5f) / NODE + 0.5f;
    const int limit = level_of(rv_cell_limit(cell));
    const Node *nearest = NULL;
    RvRgba shapes = {0}, grain = {0};
    float total = 1e-6f, grain_total = 1e-12f, most = 0;
    for (int i = 0; i < 4; i++) {
        const int column = (int)u - 1 + i % 2, row = (int)v - 1 + i / 2;
        const Node *node =
            &t->nodes[rv_clamp_index(row, t->down) * t->across + rv_clamp_index(column, t->across)];
        const int x = cell->x + node->way.x, y = cell->y + node->way.y;
        if (!node->cell || !isfinite(node->cost) || !is_usable(t, x, y, limit))
            continue;
        const float weight = (1.001f - fabsf(u - (float)column - 1)) * (1.001f - fabsf(v - (float)row - 1));
        if (!t->work->is_video) {
            const RvRgba mean = mean_around(picture, x, y);
            shapes += weight * node->structure * (mean + node->shift - cell->behind);
            grain += weight * weight *
                     rv_tame(node->grain * (rv_encoded_at(picture, x, y) - mean), node->roughest);
            grain_total += weight * weight;
        }
        total += weight;
        nearest = weight > most ? node : nearest;
        most = rv_max(most, weight);
    }
    if (!nearest)
        return;
    const int x = cell->x + nearest->way.x, y = cell->y + nearest->way.y;
    cell->roughest = (guint8)(nearest->roughest * RV_LEVELS);
    if (t->work->is_video)
        grain = rv_tame_grain(cell, rv_encoded_at(picture, x, y) - mean_around(picture, x, y));
    else
        grain *= 1.25f / grain_total;
    shapes /= total;
    const float excess = sqrtf(rv_rgb_dot(shapes, shapes)) / (3 * nearest->roughest);
    cell->behind +=
        rv_square(1 - cell->clear) * (rv_smoothstep(-2, 5, cell->distance) * shapes / rv_max(excess, 1) +
                                      rv_smoothstep(-3, 3, cell->distance) * grain);
    cell->to_texture[0] = (gint16)nearest->way.x;
    cell->to_texture[1] = (gint16)nearest->way.y;
}

RV_VECTORISED static void paint_cells(const void *job, int first, int end)
{
    const Texturing *t = job;
    for (RvPlateCell *cell = t->work->cells + first; cell < t->work->cells + end; cell++) {
        if (cell->origin != RV_ORIGIN_UNKNOWN)
            continue;
        cell->origin = cell->clear > 0.5f ? RV_ORIGIN_THIS_FRAME : RV_ORIGIN_INVENTED;
        /* What mostly shows has its own grain, and so has the little that a video needs past its sides. */
        if (!t->work->is_video || (cell->origin == RV_ORIGIN_INVENTED && cell->kind != RV_CELL_BEYOND))
            paint_cell(t, cell);
    }
}

static int distance_to_middle(const RvPlateCell *cell, int margin)
{
    return ABS(2 * ((cell->x + margin) % NODE) + 1 - NODE) + ABS(2 * (cell->y % NODE) + 1 - NODE);
}

static void place_nodes(const Texturing *t)
{
    const int margin = t->work->plate->margin;
    for (const RvPlateCell *cell = t->work->cells; cell < t->work->cells + t->work->count; cell++) {
        Node *node = &t->nodes[cell->y / NODE * t->across + (cell->x + margin) / NODE];
        if (cell->origin == RV_ORIGIN_UNKNOWN && cell->distance > 0 &&
            (!node->cell || distance_to_middle(cell, margin) < distance_to_middle(node->cell, margin)))
            *node = (Node){.cell = cell, .cost = INFINITY};
    }
}

void rv_plate_add_texture(RvPlateWork *work)
{
    const gboolean is_steady = work->is_video;
    const int across = (work->plate->width + 2 * work->plate->margin + NODE - 1) / NODE;
    const int down = (work->plate->height + NODE - 1) / NODE;
    g_autofree guint8 *levels = find_levels(work);
    g_autofree Node *nodes = g_new0(Node, (gsize)(is_steady ? 1 : 2) * across * down);
    Texturing t = {work, levels, across, down, nodes, nodes + across * down};
    place_nodes(&t);
    if (is_steady)
        for (int i = 0; i < across * down; i++)
            if (nodes[i].cell)
                choose_steadily(&t, &nodes[i]);
    if (!is_steady) {
        for (; t.round < ROUNDS; t.round++) {
            rv_parallel_rows(down, search_row, &t);
            Node *done = t.next;
            t.next = t.nodes;
            t.nodes = done;
        }
    }
    if (!is_steady)
        rv_parallel_rows(down, judge_row, &t);
    rv_plate_for_cells(work, paint_cells, &t);
}
