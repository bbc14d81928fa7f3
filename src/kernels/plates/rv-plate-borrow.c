#include "rv-plate-borrow.h"

#include "rv-parallel.h"

enum { COVER_BLOCK = 3, TILE = 32, SURFACES_IN_A_TILE = 2 };
/* The background is sampled on a grid of this many a side, around the tile. */
enum { GRID = 8, SPACING = 8, FEWEST_SAMPLES = 8, REFINEMENTS = 5 };

/* In nearness: what differs by less moves as one surface. */
static const float same_surface = 0.1f;
/* The share of the background's variance that a match may leave unexplained. */
static const float tolerance = 0.2f;

RV_VECTORISED RvImage *rv_find_cover(const RvImage *nearness)
{
    const int width = nearness->width;
    RvImage *cover = rv_image_new((width + COVER_BLOCK - 1) / COVER_BLOCK,
                                  (nearness->height + COVER_BLOCK - 1) / COVER_BLOCK, 1);
    g_autofree float *padded = g_new0(float, width + 3 * COVER_BLOCK);
    float *highest = padded + COVER_BLOCK;
    for (int row = 0; row < cover->height; row++) {
        memset(highest, 0, width * sizeof(float));
        for (int y = MAX((row - 1) * COVER_BLOCK, 0); y < MIN((row + 2) * COVER_BLOCK, nearness->height);
             y++) {
            const float *values = rv_image_row(nearness, 0, y);
#pragma omp simd
            for (int x = 0; x < width; x++)
                highest[x] = rv_max(highest[x], values[x]);
        }
        float *out = rv_image_row(cover, 0, row);
        for (int column = 0; column < cover->width; column++)
            for (int x = 0; x < 3 * COVER_BLOCK; x++)
                out[column] = rv_max(out[column], padded[column * COVER_BLOCK + x]);
    }
    return cover;
}

typedef struct {
    const RvPlateWork *work;
    const RvLenders *lenders;
} Borrowing;

typedef struct {
    int x, y;
    RvRgba colour;
    float slope[2]; /* Of its green. */
} Sample;

/* One surface in one tile. */
typedef struct {
    RvPlateCell *cells[TILE * TILE];
    Sample samples[GRID * GRID];
    int n_cells, n_samples;
    float limit;       /* As rv_cell_limit() gives it. */
    float cover_limit; /* The same in the covers. */
} Surface;

typedef struct {
    float x, y;
    RvRgba gain;
} Match;

/* The flow is coarse, and beside the foreground it is dragged along, so it is followed from this many
 * samples. */
enum { GUESSES = 3 };

/* How far the flow takes those in so many frames, in pixels of the plate. */
typedef struct {
    Match by_frames[2 * RV_FARTHEST_BORROWING + 1][GUESSES];
} Guesses;

/* All the ways go side by side, so that none waits for the memory alone. */
static inline void follow_samples(const Borrowing *b, const Surface *surface, Guesses *guesses)
{
    const RvLenders *lenders = b->lenders;
    const RvRegion own = lenders->region, flow = lenders->flow_region;
    /* The flows' width and height in pixels of the plate. */
    const float width = (float)b->work->plate->width * (flow.right - flow.left) / (own.right - own.left);
    const float height = (float)b->work->plate->height * (flow.bottom - flow.top) / (own.bottom - own.top);
    float x[GUESSES], y[GUESSES], across[2][GUESSES] = {0}, down[2][GUESSES] = {0};
    for (int i = 0; i < GUESSES; i++) {
        const Sample *sample = &surface->samples[i * (surface->n_samples - 1) / (GUESSES - 1)];
        x[i] = (own.left - flow.left) / (flow.right - flow.left) + ((float)sample->x + 0.5f) / width;
        y[i] = (own.top - flow.top) / (flow.bottom - flow.top) + ((float)sample->y + 0.5f) / height;
    }
    for (int step = 0; step < RV_FARTHEST_BORROWING; step++) {
        for (int is_ahead = 0; is_ahead < 2; is_ahead++) {
            const RvImage *motion = is_ahead ? lenders->ahead[step] : lenders->back[step];
            Match *reached = guesses->by_frames[RV_FARTHEST_BORROWING + (is_ahead ? step + 1 : -step - 1)];
            for (int i = 0; motion && i < GUESSES; i++) {
                const int column = (int)((x[i] + across[is_ahead][i]) * (float)motion->width);
                const int row = (int)((y[i] + down[is_ahead][i]) * (float)motion->height);
                across[is_ahead][i] += rv_image_at(motion, 0, column, row);
                down[is_ahead][i] += rv_image_at(motion, 1, column, row);
                reached[i] = (Match){.x = across[is_ahead][i] * width, .y = down[is_ahead][i] * height};
            }
        }
    }
}

static inline float to_cover(const RvLenders *lenders, float nearness)
{
    const float place = rv_clamp(nearness, 0, 0.9999f) * RV_COVER_STEPS;
    return rv_mix(lenders->to_cover[(int)place], lenders->to_cover[(int)place + 1], place - floorf(place));
}

static inline gboolean shows_background(const RvGlimpse *other, float x, float y, float limit)
{
    return x >= 0 && y >= 0 && x <= (float)(other->picture->width - 1) &&
           y <= (float)(other->picture->height - 1) &&
           rv_image_row(other->cover, 0, (int)y / COVER_BLOCK)[(int)x / COVER_BLOCK] < limit;
}

static inline RvRgba sample_linearly(const RvPicture *picture, float x, float y)
{
    const int left = (int)x;
    const int top = (int)y;
    const int right = MIN(left + 1, picture->width - 1);
    const int bottom = MIN(top + 1, picture->height - 1);
    const RvRgba a = rv_encoded_at(picture, left, top);
    const RvRgba b = rv_encoded_at(picture, right, top);
    const RvRgba c = rv_encoded_at(picture, left, bottom);
    const RvRgba d = rv_encoded_at(picture, right, bottom);
    const RvRgba upper = a + (x - (float)left) * (b - a), lower = c + (x - (float)left) * (d - c);
    return upper + (y - (float)top) * (lower - upper);
}

static void gather_samples(const RvPlateWork *work, int centre_x, int centre_y, float far, Surface *surface)
{
    const RvPicture *picture = work->picture;
    surface->n_samples = 0;
    for (int i = 0; i < GRID * GRID; i++) {
        const int x = centre_x + SPACING * (i % GRID - GRID / 2) + i / GRID % 3;
        const int y = centre_y + SPACING * (i / GRID - GRID / 2) + i % 3;
        if (x < 1 || y < 1 || x >= picture->width - 1 || y >= picture->height - 1)
            continue;
        const float nearness = rv_image_row(work->nearness, 0, y)[x];
        const RvPlateCell *cell = rv_plate_cell_at(work, x, y);
        if (nearness >= surface->limit || fabsf(nearness - far) > same_surface ||
            (cell && fabsf(cell->distance) < 3))
            continue;
        surface->samples[surface->n_samples++] =
            (Sample){x,
                     y,
                     rv_encoded_at(picture, x, y),
                     {(rv_encoded_at(picture, x + 1, y)[1] - rv_encoded_at(picture, x - 1, y)[1]) / 2,
                      (rv_encoded_at(picture, x, y + 1)[1] - rv_encoded_at(picture, x, y - 1)[1]) / 2}};
    }
}

/* The mean difference in green, by a third of the samples. What has been covered since counts a little. */
static inline float rough_cost(const Surface *surface, const RvGlimpse *other, int dx, int dy)
{
    float sum = 0, squares = 0, count = 0;
    for (const Sample *sample = surface->samples; sample < surface->samples + surface->n_samples;
         sample += 3) {
        if (!shows_background(other, (float)(sample->x + dx), (float)(sample->y + dy), surface->cover_limit))
            continue;
        const float difference =
            rv_encoded_at(other->picture, sample->x + dx, sample->y + dy)[1] - sample->colour[1];
        sum += difference;
        squares += difference * difference;
        count++;
    }
    return count < FEWEST_SAMPLES / 3.0f
               ? INFINITY
               : (squares / count - 0.8f * rv_square(sum / count) + 1e-5f) * (1 + 5 / count);
}

static inline Match search(const Surface *surface, const RvGlimpse *other, const Match *guesses,
                           const Match *expected)
{
    int best_x = rv_round(expected->x), best_y = rv_round(expected->y);
    float least = 0.9f * rough_cost(surface, other, best_x, best_y);
    for (int i = 0; i < GUESSES; i++) {
        const int dx = rv_round(guesses[i].x), dy = rv_round(guesses[i].y);
        const float cost = dx == best_x && dy == best_y ? INFINITY : rough_cost(surface, other, dx, dy);
        best_x = cost < least ? dx : best_x;
        best_y = cost < least ? dy : best_y;
        least = rv_min(least, cost);
    }
    for (int step = 4; step > 0; step /= 2) {
        for (int way = 0; way < 4; way++) {
            const int dx = best_x + step * rv_way_x[way];
            const int dy = best_y + step * rv_way_y[way];
            const float cost = rough_cost(surface, other, dx, dy);
            best_x = cost < 0.9f * least ? dx : best_x;
            best_y = cost < 0.9f * least ? dy : best_y;
            least = cost < 0.9f * least ? cost : least;
        }
    }
    return (Match){(float)best_x, (float)best_y, {1, 1, 1, 1}};
}

/* Lucas and Kanade's steps, with a gain for each channel. FALSE unless the two frames then show the same. */
static inline gboolean refine(const Surface *surface, const RvGlimpse *other, Match *match)
{
    for (int round = 0;; round++) {
        float xx = 2e-4f, xy = 0, yy = 2e-4f, along_x = 0, along_y = 0, misfit = 0, count = 0;
        RvRgba own = {0.3f, 0.3f, 0.3f, 0.3f}, seen = own, squares = {0};
        for (const Sample *sample = surface->samples; sample < surface->samples + surface->n_samples;
             sample++) {
            const float x = (float)sample->x + match->x, y = (float)sample->y + match->y;
            if (!shows_background(other, x, y, surface->cover_limit))
                continue;
            const RvRgba there = sample_linearly(other->picture, x, y);
            const RvRgba difference = sample->colour - match->gain * there;
            xx += sample->slope[0] * sample->slope[0];
            xy += sample->slope[0] * sample->slope[1];
            yy += sample->slope[1] * sample->slope[1];
            along_x += sample->slope[0] * difference[1];
            along_y += sample->slope[1] * difference[1];
            misfit += rv_rgb_dot(difference, difference);
            own += sample->colour;
            seen += there;
            squares += sample->colour * sample->colour;
            count++;
        }
        if (count < FEWEST_SAMPLES)
            return FALSE;
        const float step_x = (yy * along_x - xy * along_y) / (xx * yy - xy * xy);
        const float step_y = (xx * along_y - xy * along_x) / (xx * yy - xy * xy);
        const RvRgba mean = (own - 0.3f) / count, change = own / seen - match->gain;
        const float variance = (squares[0] + squares[1] + squares[2]) / count - rv_rgb_dot(mean, mean);
        *match = (Match){match->x + rv_clamp(0.7f * step_x, -1, 1), match->y + rv_clamp(0.7f * step_y, -1, 1),
                         own / seen};
        if (round + 1 == REFINEMENTS || (fabsf(step_x) + fabsf(step_y) < 0.15f && fabsf(change[1]) < 0.02f))
            return misfit / count < tolerance * variance + 4e-4f && fabsf(match->gain[1] - 1) < 0.5f;
    }
}

static inline RvRgba sample_sharply(const RvPicture *picture, int x, int y, const float across[4],
                                    const float down[4])
{
    int columns[4];
    for (int i = 0; i < 4; i++)
        columns[i] = rv_clamp_index(x + i - 1, picture->width);
    RvRgba sum = {0};
    for (int j = 0; j < 4; j++) {
        if (fabsf(down[j]) < 0.01f)
            continue;
        const int row = rv_clamp_index(y + j - 1, picture->height);
        RvRgba line = {0};
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            line += across[i] * rv_encoded_at(picture, columns[i], row);
        sum += down[j] * line;
    }
    return sum / sum[3];
}

/* A wide blur reaches past the cover, so the place must be as clear of the foreground as that. */
static inline gboolean is_untinted(const RvPlateCell *cell, const RvGlimpse *other, float x, float y,
                                   float limit)
{
    const float beyond = cell->edge.reach - 2 * COVER_BLOCK;
    if (beyond <= 0)
        return TRUE;
    const float length = rv_max(sqrtf(rv_square(cell->to_outline[0]) + rv_square(cell->to_outline[1])), 1);
    const float inwards = (cell->distance > 0 ? -beyond : beyond) / length;
    return shows_background(other, x + inwards * (float)cell->to_outline[0],
                            y + inwards * (float)cell->to_outline[1], limit);
}

/* Takes those that it fills off the surface's list. */
static inline void copy_cells(const RvLenders *lenders, Surface *surface, const RvGlimpse *other, Match match)
{
    float across[4], down[4];
    for (int i = 0; i < 4; i++) {
        across[i] = rv_cubic(match.x - floorf(match.x) - (float)(i - 1));
        down[i] = rv_cubic(match.y - floorf(match.y) - (float)(i - 1));
    }
    int left = 0;
    for (int i = 0; i < surface->n_cells; i++) {
        RvPlateCell *cell = surface->cells[i];
        const float x = (float)cell->x + match.x, y = (float)cell->y + match.y;
        const float limit = to_cover(lenders, rv_cell_limit(cell));
        if (shows_background(other, x, y, limit) && is_untinted(cell, other, x, y, limit) &&
            rv_encoded_at(other->picture, (int)x, (int)y)[3] > 0.99f) {
            cell->behind = match.gain * sample_sharply(other->picture, cell->x + (int)floorf(match.x),
                                                       cell->y + (int)floorf(match.y), across, down);
            cell->origin = RV_ORIGIN_OTHER_FRAME;
        } else {
            surface->cells[left++] = cell;
        }
    }
    surface->n_cells = left;
}

/* Eyes lie side by side, so behind a level outline only its soft rim shows. */
static gboolean can_be_seen(const RvPlateWork *work, const RvPlateCell *cell)
{
    return cell->kind != RV_CELL_SOFT || cell->clear > 0.02f || cell->distance < 2 ||
           (cell->distance < work->reach * (cell->near - cell->far) + 2 &&
            4 * ABS(cell->to_outline[0]) >= ABS(cell->to_outline[1]));
}

/* Whether the frame can show any of the cells, were the background to move as the flow does at either end of
 * its samples, or as @expected. Most cannot, and are not searched. */
static inline gboolean is_promising(const Surface *surface, const RvGlimpse *other, const Match *guesses,
                                    Match expected)
{
    const Match ways[] = {guesses[0], expected, guesses[GUESSES / 2], guesses[GUESSES - 1]};
    for (gsize guess = 0; guess < G_N_ELEMENTS(ways); guess++) {
        const Match way = ways[guess];
        int shown = 0;
        for (int i = 0; i < surface->n_cells; i += surface->n_cells / 24 + 1) {
            const RvPlateCell *cell = surface->cells[i];
            shown +=
                shows_background(other, (float)cell->x + way.x, (float)cell->y + way.y, surface->cover_limit);
        }
        if (shown > 1)
            return TRUE;
    }
    return FALSE;
}

/* The cells of one tile that are still unknown, and may be seen. */
typedef struct {
    RvPlateCell *cells[TILE * TILE];
    int count;
} Tile;

/* The farthest of those that are nearer than @beyond. Returns its nearness, or infinity. */
static float gather_cells(const Tile *tile, float beyond, Surface *surface)
{
    float far = INFINITY;
    for (int i = 0; i < tile->count; i++)
        far = tile->cells[i]->far > beyond ? rv_min(far, tile->cells[i]->far) : far;
    surface->n_cells = 0;
    float limits = 0;
    for (int i = 0; i < tile->count; i++) {
        RvPlateCell *cell = tile->cells[i];
        if (cell->far > beyond && cell->far <= far + same_surface) {
            surface->cells[surface->n_cells++] = cell;
            limits += rv_cell_limit(cell);
        }
    }
    surface->limit = limits / (float)MAX(surface->n_cells, 1);
    return far;
}

static void borrow_for_surface(const Borrowing *b, Surface *surface, float far)
{
    int x = 0, y = 0;
    for (int i = 0; i < surface->n_cells; i++) {
        x += surface->cells[i]->x + surface->cells[i]->to_outline[0];
        y += surface->cells[i]->y + surface->cells[i]->to_outline[1];
    }
    gather_samples(b->work, x / surface->n_cells, y / surface->n_cells, far + same_surface / 3, surface);
    if (surface->n_samples < FEWEST_SAMPLES)
        return;
    surface->cover_limit = to_cover(b->lenders, surface->limit);
    Guesses guesses;
    follow_samples(b, surface, &guesses);
    /* The last motion that was found, for each frame of the way. */
    Match pace = {0};
    for (int i = 0; i < b->lenders->count && surface->n_cells > 0; i++) {
        const RvGlimpse *other = &b->lenders->glimpses[i];
        const float frames = (float)other->frames_later;
        const Match expected = {frames * pace.x, frames * pace.y};
        const Match *followed = guesses.by_frames[RV_FARTHEST_BORROWING + other->frames_later];
        if (!is_promising(surface, other, followed, expected))
            continue;
        Match match = search(surface, other, followed, &expected);
        if (!refine(surface, other, &match))
            continue;
        copy_cells(b->lenders, surface, other, match);
        pace = (Match){match.x / frames, match.y / frames};
    }
}

static void borrow_for_tile(const Borrowing *b, const Tile *tile)
{
    Surface surface;
    float far = -1;
    for (int i = 0; i < SURFACES_IN_A_TILE; i++) {
        far = gather_cells(tile, far + same_surface, &surface);
        if (surface.n_cells == 0)
            return;
        borrow_for_surface(b, &surface, far);
    }
}

RV_VECTORISED static void borrow_for_row_of_tiles(const void *job, int row)
{
    const Borrowing *b = job;
    const RvPlateWork *work = b->work;
    const RvPlate *plate = work->plate;
    const int *starts = &g_array_index(plate->row_starts, int, row *TILE);
    const int height = MIN(TILE, plate->height - row * TILE);
    int next[TILE];
    memcpy(next, starts, height * sizeof *next);
    Tile tile;
    for (int left = -plate->margin; left < plate->width + plate->margin; left += TILE) {
        tile.count = 0;
        for (int y = 0; y < height; y++) {
            for (; next[y] < starts[y + 1] && work->cells[next[y]].x < left + TILE; next[y]++) {
                RvPlateCell *cell = &work->cells[next[y]];
                if (cell->origin == RV_ORIGIN_UNKNOWN && (cell->clear < 0.97f || cell->spill > 0.5f) &&
                    can_be_seen(work, cell))
                    tile.cells[tile.count++] = cell;
            }
        }
        borrow_for_tile(b, &tile);
    }
}

void rv_plate_borrow(RvPlateWork *work, const RvLenders *lenders)
{
    rv_parallel_rows((work->plate->height + TILE - 1) / TILE, borrow_for_row_of_tiles,
                     &(Borrowing){work, lenders});
}

void rv_lenders_clear(RvLenders *lenders)
{
    for (int i = 0; i < lenders->count; i++) {
        rv_picture_unref(lenders->glimpses[i].picture);
        rv_image_unref(lenders->glimpses[i].cover);
    }
    for (int i = 0; i < RV_FARTHEST_BORROWING; i++) {
        rv_image_unref(lenders->back[i]);
        rv_image_unref(lenders->ahead[i]);
    }
}
