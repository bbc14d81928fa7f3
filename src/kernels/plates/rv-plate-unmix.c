/* Parting each soft cell's colour into its two layers. */
#include "rv-plate.h"

enum { BLOCK = 8, EDGE_COLUMNS = 3 };

typedef struct {
    const RvPlateWork *work;
    int across, down;
    RvColourRange *ranges; /* Of the colours beside the outlines in each block and the eight around it. With a
                      border of one block. */
} Unmixing;

static inline RvColourRange *range_at(const Unmixing *u, int x, int y)
{
    return &u->ranges[(y / BLOCK + 1) * u->across + x / BLOCK + 1];
}

/* That at the cell's outline. */
static inline RvColourRange *range_of(const Unmixing *u, const RvPlateCell *cell)
{
    return range_at(u, rv_clamp_index(cell->x + cell->to_outline[0], u->work->plate->width),
                    rv_clamp_index(cell->y + cell->to_outline[1], u->work->plate->height));
}

static inline RvColourRange join(RvColourRange a, RvColourRange b)
{
    return (RvColourRange){rv_rgba_min(a.low, b.low), rv_rgba_max(a.high, b.high)};
}

static inline void add_colour(RvColourRange *range, RvRgba colour)
{
    *range = join(*range, (RvColourRange){colour, colour});
}

RV_VECTORISED static void find_ranges(const Unmixing *u)
{
    const RvPlateWork *work = u->work;
    const int count = u->across * u->down, width = work->plate->width;
    g_autofree RvColourRange *rows = g_new(RvColourRange, count);
    for (int i = 0; i < count; i++)
        u->ranges[i] = rows[i] = (RvColourRange){(RvRgba){0} + FLT_MAX, (RvRgba){0} - FLT_MAX};
    for (RvPlateCell *cell = work->cells; cell < work->cells + work->count; cell++) {
        RvColourRange *range = range_of(u, cell);
        cell->range = (int)(range - u->ranges);
        if (cell->kind == RV_CELL_SOFT)
            add_colour(range, cell->colour);
    }
    for (int y = 0; y < work->plate->height; y++) {
        for (int i = 0; i < MIN(EDGE_COLUMNS, width); i++) {
            add_colour(range_at(u, i, y), rv_encoded_at(work->picture, i, y));
            add_colour(range_at(u, width - 1 - i, y), rv_encoded_at(work->picture, width - 1 - i, y));
        }
    }
    for (int i = 1; i < count - 1; i++)
        rows[i] = join(join(u->ranges[i - 1], u->ranges[i]), u->ranges[i + 1]);
    for (int i = u->across; i < count - u->across; i++)
        u->ranges[i] = join(join(rows[i - u->across], rows[i]), rows[i + u->across]);
}

typedef struct {
    RvRgba mean;
    float variance;
} Side;

/* Just inside the cell's outline. */
static inline Side sample_near_side(const RvPlateWork *work, const RvPlateCell *cell)
{
    const RvPlatePlace centre = rv_cell_inside(cell);
    float total = 1e-3f;
    RvRgba sum = total * cell->colour, squares = sum * cell->colour;
    for (int i = 0; i < 9; i += work->is_video ? 2 : 1) {
        const RvPlateCell *other =
            rv_plate_cell_at(work, rv_clamp_index(centre.x + 2 * (i % 3 - 1), work->plate->width),
                             rv_clamp_index(centre.y + 2 * (i / 3 - 1), work->plate->height));
        if (!other)
            continue;
        const float weight = rv_square(rv_square(1 - other->clear));
        sum += weight * other->colour;
        squares += weight * other->colour * other->colour;
        total += weight;
    }
    const RvRgba mean = sum / total;
    return (Side){mean, rv_max((squares[0] + squares[1] + squares[2]) / total - rv_rgb_dot(mean, mean), 0)};
}

static inline float find_share(float uncertainty, float clear, float other_uncertainties)
{
    return uncertainty * clear / (uncertainty * clear * clear + other_uncertainties + 1e-12f);
}

/* What the guesses leave unexplained is shared out by how much each may err: the far side, the near side, and
 * the matte. So a plain sky takes none of it, and keeps no ghost of the outline. */
static inline void correct_behind(const RvPlateWork *work, const RvColourRange *range, RvPlateCell *cell)
{
    const float clear = cell->clear;
    /* Where there is next to none of the near side, only its contrast matters. */
    const Side near = clear > 0.97f && work->is_video ? (Side){range->low + range->high - cell->behind}
                                                      : sample_near_side(work, cell);
    const RvRgba contrast = near.mean - cell->behind;

    const float others = rv_square(1 - clear) * (near.variance + 2e-3f) +
                         rv_square(cell->spill) * (0.01f * rv_rgb_dot(contrast, contrast) + 2e-3f);
    const RvRgba unexplained = cell->colour - clear * cell->behind - (1 - clear) * near.mean;
    /* Texture varies in brightness far more than in hue. */
    const float grey = (unexplained[0] + unexplained[1] + unexplained[2]) / 3;
    cell->behind += grey * find_share(cell->uncertainty, clear, others) +
                    (unexplained - grey) * find_share(0.2f * cell->uncertainty, clear, others);
}

RV_VECTORISED static void unmix_cells(const void *job, int first, int end)
{
    const Unmixing *u = job;
    const RvPlateWork *work = u->work;
    for (RvPlateCell *cell = work->cells + first; cell < work->cells + end; cell++) {
        const RvColourRange *range = &u->ranges[cell->range];

        if (cell->clear == 1) {
            cell->behind = cell->colour;
        } else {
            if (cell->clear > 0)
                correct_behind(work, range, cell);
            if (cell->origin != RV_ORIGIN_OTHER_FRAME && cell->origin != RV_ORIGIN_CLEAN_PLATE)
                cell->behind = rv_rgba_min(rv_rgba_max(cell->behind, range->low), range->high);
        }
        cell->behind[3] = 1;
    }
}

/* Apart, because the cells before read each other's clearness. */
RV_VECTORISED static void limit_cells(const void *job, int first, int end)
{
    const RvPlateWork *work = job;
    for (RvPlateCell *cell = work->cells + first; cell < work->cells + end; cell++)
        if (cell->clear > 0 && cell->clear < 1)
            cell->clear = rv_limit_clearness(work->plate, cell, cell->colour, cell->behind, cell->clear);
}

void rv_plate_unmix(RvPlateWork *work)
{
    const int across = (work->plate->width + BLOCK - 1) / BLOCK + 2;
    const int down = (work->plate->height + BLOCK - 1) / BLOCK + 2;
    GArray *ranges = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(RvColourRange)), across * down);
    work->plate->ranges = ranges;
    const Unmixing unmixing = {work, across, down, &g_array_index(ranges, RvColourRange, 0)};
    find_ranges(&unmixing);
    rv_plate_for_cells(work, unmix_cells, &unmixing);
    rv_plate_for_cells(work, limit_cells, work);
}
