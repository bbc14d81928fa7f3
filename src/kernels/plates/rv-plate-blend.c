/* A smooth first guess at what is hidden, from the far side of each outline only. */
#include "rv-plate.h"
#include "rv-spread.h"

enum { BLOCK = 4, WEIGHT = 3, SWEEPS = 3, EDGE_COLUMNS = 3 };

typedef struct {
    const RvPlateWork *work;
    const RvImage *blocks;
    RvRgba *edges[2]; /* Running sums down the left and the right edge. */
    RvRgba *next;
} Blending;

static float sureness(const RvPlateCell *cell)
{
    if (cell->origin > RV_ORIGIN_THIS_FRAME)
        return 1;
    return rv_smoothstep(0.85f, 1, cell->clear) * (0.1f + 0.9f * rv_smoothstep(0, 3, -cell->distance));
}

RV_VECTORISED static RvImage *average_blocks(const RvPlateWork *work)
{
    RvImage *blocks = rv_image_new((work->plate->width + BLOCK - 1) / BLOCK,
                                   (work->plate->height + BLOCK - 1) / BLOCK, WEIGHT + 1);
    const gsize area = rv_image_area(blocks);
    for (const RvPlateCell *cell = work->cells; cell < work->cells + work->count; cell++) {
        const float weight = cell->kind == RV_CELL_BEYOND ? 0 : sureness(cell);
        for (int c = 0; c <= WEIGHT && weight > 0; c++)
            blocks->data[c * area + (gsize)(cell->y / BLOCK) * blocks->width + cell->x / BLOCK] +=
                weight * (c == WEIGHT ? 1 : cell->behind[c]);
    }
    rv_fill_by_weight(blocks, 6);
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

RV_VECTORISED static void guess_cells(const void *job, int first, int end)
{
    const Blending *b = job;
    for (RvPlateCell *cell = b->work->cells + first; cell < b->work->cells + end; cell++) {
        if (cell->origin != RV_ORIGIN_UNKNOWN)
            continue;
        if (cell->kind == RV_CELL_BEYOND) {
            const int reach = 1 + (int)(cell->distance / 3), top = MAX(cell->y - reach, 0),
                      bottom = MIN(cell->y + reach + 1, b->work->plate->height);
            cell->behind =
                (b->edges[cell->x >= 0][bottom] - b->edges[cell->x >= 0][top]) / (float)(bottom - top);
            continue;
        }
        RvRgba guess = {0, 0, 0, 1};
        for (int c = 0; c < 3; c++)
            guess[c] = rv_image_sample(b->blocks, c, ((float)cell->x + 0.5f) / BLOCK - 0.5f,
                                       ((float)cell->y + 0.5f) / BLOCK - 0.5f);
        cell->behind = guess + sureness(cell) * (cell->colour - guess);
    }
}

static gboolean is_near_known(const RvPlateCell *cell)
{
    return cell->origin == RV_ORIGIN_UNKNOWN && cell->kind == RV_CELL_SOFT && cell->distance < SWEEPS;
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
                rv_plate_cell_at(b->work, rv_clamp_index(cell->x + (way == 0) - (way == 1), plate->width),
                                 rv_clamp_index(cell->y + (way == 2) - (way == 3), plate->height));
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

void rv_plate_blend(RvPlateWork *work)
{
    g_autoptr(RvImage) blocks = average_blocks(work);
    g_autofree RvRgba *left = sum_edge(work, FALSE);
    g_autofree RvRgba *right = sum_edge(work, TRUE);
    g_autofree RvRgba *next = g_new0(RvRgba, work->count + 1);
    const Blending blending = {work, blocks, {left, right}, next};
    rv_plate_for_cells(work, guess_cells, &blending);
    for (int sweep = 0; sweep < (work->is_film ? 1 : SWEEPS); sweep++) {
        rv_plate_for_cells(work, relax_cells, &blending);
        rv_plate_for_cells(work, take_relaxed, &blending);
    }
}
