/* A smooth first guess at what is hidden, from the far side of each outline only. */
#include "rv-plate.h"
#include "rv-spread.h"

enum { BLOCK = 4, VIDEO_BLOCK = 6, EDGE_COLUMNS = 3, SWEEPS = 16, VIDEO_SWEEPS = 1 };
/* A block's channels, after red, green and blue. */
enum { POWER = 3, ROUGHNESS, WEIGHT };

/* What another frame or a clean plate shows errs by this share of the variance of a guess. */
static const float known_uncertainty = 0.1f;

typedef struct {
    const RvPlateWork *work;
    const RvImage *blocks;
    RvRgba *edges[2]; /* Running sums down the left and the right edge. */
    RvRgba *next;
} Blending;

/* How far the cell's colour is the background's alone. */
static inline float sureness(const RvPlateCell *cell)
{
    if (cell->origin > RV_ORIGIN_THIS_FRAME)
        return 1;
    const float clean = 1 - rv_smoothstep(0, rv_mix(0.8f, 0.5f, cell->edge.plainness), cell->spill);
    return rv_smoothstep(0.85f, 1, cell->clear) * (clean * clean + 5e-4f);
}

/* As a logarithm, so that a few hairs or edges count little in a mean. A smooth slope of colour has none. */
static inline float measure_roughness(const RvPicture *picture, const RvPlateCell *cell)
{
    const int left = MAX(cell->x - 2, 0), right = MIN(cell->x + 2, picture->width - 1);
    const int top = MAX(cell->y - 2, 0), bottom = MIN(cell->y + 2, picture->height - 1);
    const RvRgba across =
        rv_encoded_at(picture, left, cell->y) + rv_encoded_at(picture, right, cell->y) - 2 * cell->colour;
    const RvRgba down =
        rv_encoded_at(picture, cell->x, top) + rv_encoded_at(picture, cell->x, bottom) - 2 * cell->colour;
    /* An outline's own rim changes in one direction only. */
    return logf(rv_min(rv_rgb_dot(across, across), rv_rgb_dot(down, down)) + 1e-5f);
}

static inline int block_side(const RvPlateWork *work)
{
    return work->is_video ? VIDEO_BLOCK : BLOCK;
}

RV_VECTORISED static RvImage *average_blocks(const RvPlateWork *work)
{
    const int side = block_side(work);
    RvImage *blocks = rv_image_new((work->plate->width + side - 1) / side,
                                   (work->plate->height + side - 1) / side, WEIGHT + 1);
    const gsize area = rv_image_area(blocks);
    for (const RvPlateCell *cell = work->cells; cell < work->cells + work->count; cell++) {
        const float weight = cell->kind == RV_CELL_BEYOND ? 0 : sureness(cell);
        if (weight == 0)
            continue;
        float *sums = blocks->data + (gsize)(cell->y / side) * blocks->width + cell->x / side;
        for (int c = 0; c < 3; c++)
            sums[c * area] += weight * cell->behind[c];
        sums[POWER * area] += weight * rv_rgb_dot(cell->behind, cell->behind);
        if (!work->is_video)
            sums[ROUGHNESS * area] += weight * measure_roughness(work->picture, cell);
        sums[WEIGHT * area] += weight;
    }
    rv_fill_by_weight(blocks, 2);
    return blocks;
}

RV_VECTORISED static RvRgba *sum_edge(const RvPlateWork *work, gboolean is_right)
{
    const RvPlate *plate = work->plate;
    RvRgba *sums = g_new0(RvRgba, plate->height + 1);
    for (int y = 0; y < plate->height; y++) {
        sums[y + 1] = sums[y];
        for (int i = 0; i < EDGE_COLUMNS; i++)
            sums[y + 1] +=
                rv_encoded_at(work->picture,
                              rv_clamp_index(is_right ? plate->width - 1 - i : i, plate->width), y) /
                (float)EDGE_COLUMNS;
    }
    return sums;
}

typedef struct {
    RvRgba colour;
    float uncertainty; /* As a cell's. */
} Guess;

static inline Guess read_blocks(const Blending *b, const RvPlateCell *cell)
{
    const RvImage *blocks = b->blocks;
    const float scale = 1 / (float)block_side(b->work);
    const float x = ((float)cell->x + 0.5f) * scale - 0.5f, y = ((float)cell->y + 0.5f) * scale - 0.5f;
    Guess guess = {{0, 0, 0, 1}};
    for (int c = 0; c < 3; c++)
        guess.colour[c] = rv_image_sample(blocks, c, x, y);
    if (cell->clear == 0)
        return guess;
    /* A small variance is a gentle slope, which the guess follows. A large one is an edge. */
    const float variance =
        rv_max(rv_image_sample(blocks, POWER, x, y) - rv_rgb_dot(guess.colour, guess.colour), 0);
    const float roughness =
        b->work->is_video ? 0.1f * variance : expf(rv_image_sample(blocks, ROUGHNESS, x, y));
    const float uncertainty = roughness + variance * variance / (variance + 0.05f);
    guess.uncertainty = uncertainty * rv_square(1 - rv_smoothstep(0, 0.8f, cell->edge.plainness));
    return guess;
}

RV_VECTORISED static void guess_cells(const void *job, int first, int end)
{
    const Blending *b = job;
    for (RvPlateCell *cell = b->work->cells + first; cell < b->work->cells + end; cell++) {
        const gboolean is_mixed = cell->clear > 0 && cell->clear < 1;
        if (cell->origin != RV_ORIGIN_UNKNOWN && !is_mixed)
            continue;
        if (cell->kind == RV_CELL_BEYOND) {
            const int reach = 1 + (int)(cell->distance / 3);
            const int top = MAX(cell->y - reach, 0);
            const int bottom = MIN(cell->y + reach + 1, b->work->plate->height);
            cell->behind =
                (b->edges[cell->x >= 0][bottom] - b->edges[cell->x >= 0][top]) / (float)(bottom - top);
            continue;
        }
        const Guess guess = read_blocks(b, cell);
        const gboolean is_known = cell->origin != RV_ORIGIN_UNKNOWN;
        cell->uncertainty = is_known ? known_uncertainty * guess.uncertainty : guess.uncertainty;
        if (!is_known)
            cell->behind = guess.colour + sureness(cell) * (cell->colour - guess.colour);
    }
}

static gboolean is_near_known(const RvPlateCell *cell)
{
    return cell->origin == RV_ORIGIN_UNKNOWN && cell->kind == RV_CELL_SOFT && cell->distance < 3;
}

/* Next to what is seen, the guess joins it pixel by pixel. */
RV_VECTORISED static void relax_cells(const void *job, int first, int end)
{
    const Blending *b = job;
    const RvPlate *plate = b->work->plate;
    for (int i = first; i < end; i++) {
        const RvPlateCell *cell = &b->work->cells[i];
        if (!is_near_known(cell))
            continue;
        RvRgba sum = cell->behind;
        float count = 1;
        for (int way = 0; way < 4; way++) {
            const RvPlateCell *other =
                rv_plate_cell_at(b->work, rv_clamp_index(cell->x + rv_way_x[way], plate->width),
                                 rv_clamp_index(cell->y + rv_way_y[way], plate->height));
            sum += other ? other->behind : (RvRgba){0};
            count += other != NULL;
        }
        b->next[i] = sum / count + sureness(cell) * (cell->colour - sum / count);
    }
}

static void take_relaxed(const void *job, int first, int end)
{
    const Blending *b = job;
    for (int i = first; i < end; i++)
        if (is_near_known(&b->work->cells[i]))
            b->work->cells[i].behind = b->next[i];
}

/* From 0 to 1: how surely the cell is the @background with some of its near side. */
static inline float measure_tint(const RvPlateWork *work, const RvPlateCell *cell, RvRgba background)
{
    const RvPlatePlace inside = rv_cell_inside(cell);
    const RvRgba miss = cell->colour - background;
    const RvRgba contrast = rv_encoded_at(work->picture, rv_clamp_index(inside.x, work->plate->width),
                                          rv_clamp_index(inside.y, work->plate->height)) -
                            background;
    const float along = rv_rgb_dot(miss, contrast);
    return rv_smoothstep(0.9f, 0.97f,
                         along / sqrtf(rv_rgb_dot(miss, miss) * rv_rgb_dot(contrast, contrast) + 1e-12f));
}

/* Amid texture a tint does not show, and the pixel says more of the background than any guess. Only the rim
 * stays suspect, and what has the near side's colour in a wide blur or in fur. */
RV_VECTORISED static void excuse_cells(const void *job, int first, int end)
{
    const Blending *b = job;
    for (RvPlateCell *cell = b->work->cells + first; cell < b->work->cells + end; cell++) {
        if (cell->spill == 0 || cell->clear < 0.85f)
            continue;
        const Guess guess = read_blocks(b, cell);
        const RvRgba miss = cell->colour - guess.colour;
        const float error = rv_rgb_dot(miss, miss) + 2e-4f, oddness = error / (error + 4 * guess.uncertainty);
        const float from_matte = (1 - cell->spill) * cell->edge.reach;
        const float rim = 1 - rv_smoothstep(0.7f, 1.6f, from_matte / cell->edge.blur);
        const float softness = rv_smoothstep(1.8f, 2.8f, cell->edge.blur) *
                               (1 - rv_smoothstep(0.1f, 0.2f, sqrtf(error)) * (1 - rim));
        const float tint = softness * measure_tint(b->work, cell, guess.colour);
        cell->spill = rv_max(cell->spill * rv_max(oddness, rim), tint * rv_min(2.5f * cell->spill, 1));
    }
}

void rv_plate_blend(RvPlateWork *work)
{
    g_autoptr(RvImage) blocks = average_blocks(work);
    if (!work->is_video) {
        rv_plate_for_cells(work, excuse_cells, &(Blending){work, blocks});
        rv_image_replace(&blocks, average_blocks(work));
    }
    g_autofree RvRgba *left = sum_edge(work, FALSE);
    g_autofree RvRgba *right = sum_edge(work, TRUE);
    g_autofree RvRgba *next = g_new0(RvRgba, work->count + 1);
    const Blending blending = {work, blocks, {left, right}, next};
    rv_plate_for_cells(work, guess_cells, &blending);
    for (int sweep = 0; sweep < (work->is_video ? VIDEO_SWEEPS : SWEEPS); sweep++) {
        rv_plate_for_cells(work, relax_cells, &blending);
        rv_plate_for_cells(work, take_relaxed, &blending);
    }
}
