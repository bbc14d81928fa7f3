#include "rv-plate-borrow.h"

#include "rv-flow.h"
#include "rv-parallel.h"
#include "rv-resample.h"

enum { COVER_BLOCK = 3, TILE = 32, SURFACES_IN_A_TILE = 2 };
/* The background is sampled on a grid of this many a side, around the tile. */
enum { GRID = 14, SPACING = 5, FEWEST_SAMPLES = 14, REFINEMENTS = 5 };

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
    const RvGlimpse *others;
    RvImage **flows; /* For each of them, in its own pixels. */
    int count, across;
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
    float limit;
} Surface;

typedef struct {
    float x, y;
    RvRgba gain;
} Match;

static inline gboolean shows_background(const RvGlimpse *other, float x, float y, float limit)
{
    return x >= 0 && y >= 0 && x <= (float)(other->picture->width - 1) &&
           y <= (float)(other->picture->height - 1) &&
           rv_image_row(other->cover, 0, (int)y / COVER_BLOCK)[(int)x / COVER_BLOCK] < limit;
}

static inline RvRgba sample_linearly(const RvPicture *picture, float x, float y)
{
    const int left = (int)x, top = (int)y, right = MIN(left + 1, picture->width - 1),
              bottom = MIN(top + 1, picture->height - 1);
    const RvRgba a = rv_encoded_at(picture, left, top), b = rv_encoded_at(picture, right, top),
                 c = rv_encoded_at(picture, left, bottom), d = rv_encoded_at(picture, right, bottom);
    const RvRgba upper = a + (x - (float)left) * (b - a), lower = c + (x - (float)left) * (d - c);
    return upper + (y - (float)top) * (lower - upper);
}

static void gather_samples(const RvPlateWork *work, int centre_x, int centre_y, float far, Surface *surface)
{
    const RvPicture *picture = work->picture;
    surface->n_samples = 0;
    for (int i = 0; i < GRID * GRID; i++) {
        const int x = centre_x + SPACING * (i % GRID - GRID / 2) + i / GRID % 3,
                  y = centre_y + SPACING * (i / GRID - GRID / 2) + i % 3;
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
        if (!shows_background(other, (float)(sample->x + dx), (float)(sample->y + dy), surface->limit))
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

/* The flow is coarse, and beside the foreground it is dragged along, so several of its vectors are tried. */
static inline Match search(const Surface *surface, const RvGlimpse *other, const RvImage *flow,
                           const Match *expected)
{
    const float scale_x = (float)other->picture->width / (float)flow->width,
                scale_y = (float)other->picture->height / (float)flow->height;
    int best_x = rv_round(expected->x), best_y = rv_round(expected->y);
    float least = 0.9f * rough_cost(surface, other, best_x, best_y);
    for (int i = 0; i < 5; i++) {
        const Sample *sample = &surface->samples[i * (surface->n_samples - 1) / 4];
        const int column = (int)((float)sample->x / scale_x), row = (int)((float)sample->y / scale_y);
        const int dx = rv_round(scale_x * rv_image_at(flow, 0, column, row)),
                  dy = rv_round(scale_y * rv_image_at(flow, 1, column, row));
        const float cost = dx == best_x && dy == best_y ? INFINITY : rough_cost(surface, other, dx, dy);
        best_x = cost < least ? dx : best_x;
        best_y = cost < least ? dy : best_y;
        least = rv_min(least, cost);
    }
    for (int step = 4; step > 0; step /= 2) {
        for (int way = 0; way < 4; way++) {
            const int dx = best_x + step * ((way == 0) - (way == 1)),
                      dy = best_y + step * ((way == 2) - (way == 3));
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
            if (!shows_background(other, x, y, surface->limit))
                continue;
            const RvRgba there = sample_linearly(other->picture, x, y),
                         difference = sample->colour - match->gain * there;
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
        const float step_x = (yy * along_x - xy * along_y) / (xx * yy - xy * xy),
                    step_y = (xx * along_y - xy * along_x) / (xx * yy - xy * xy);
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
    RvRgba sum = {0};
    for (int j = 0; j < 4; j++)
        for (int i = 0; i < 4 && fabsf(down[j]) > 0.01f; i++)
            sum += down[j] * across[i] *
                   rv_encoded_at(picture, rv_clamp_index(x + i - 1, picture->width),
                                 rv_clamp_index(y + j - 1, picture->height));
    return sum / sum[3];
}

/* Takes those that it fills off the surface's list. */
static inline void copy_cells(Surface *surface, const RvGlimpse *other, Match match)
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
        if (shows_background(other, x, y, rv_cell_limit(cell)) &&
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
static inline gboolean is_promising(const Surface *surface, const RvGlimpse *other, const RvImage *flow,
                                    Match expected)
{
    const float scale_x = (float)other->picture->width / (float)flow->width,
                scale_y = (float)other->picture->height / (float)flow->height;
    for (int guess = 0; guess < 4; guess++) {
        const Sample *sample = &surface->samples[guess * (surface->n_samples - 1) / 3];
        const int column = (int)((float)sample->x / scale_x), row = (int)((float)sample->y / scale_y);
        const Match way = guess == 1 ? expected
                                     : (Match){scale_x * rv_image_at(flow, 0, column, row),
                                               scale_y * rv_image_at(flow, 1, column, row)};
        int shown = 0;
        for (int i = 0; i < surface->n_cells; i += surface->n_cells / 24 + 1) {
            const RvPlateCell *cell = surface->cells[i];
            shown +=
                shows_background(other, (float)cell->x + way.x, (float)cell->y + way.y, rv_cell_limit(cell));
        }
        if (shown > 1)
            return TRUE;
    }
    return FALSE;
}

/* The farthest of what is still unknown and nearer than @beyond. Returns its nearness, or infinity. */
static float gather_cells(const RvPlateWork *work, RvRect tile, float beyond, Surface *surface)
{
    RvPlateCell *unknown[TILE * TILE];
    int count = 0;
    float far = INFINITY;
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        for (int x = tile.x; x < tile.x + tile.width; x++) {
            RvPlateCell *cell = rv_plate_cell_at(work, x, y);
            if (cell && cell->origin == RV_ORIGIN_UNKNOWN && cell->far > beyond && can_be_seen(work, cell)) {
                unknown[count++] = cell;
                far = rv_min(far, cell->far);
            }
        }
    }
    surface->n_cells = 0;
    float limits = 0;
    for (int i = 0; i < count; i++) {
        if (unknown[i]->far <= far + same_surface) {
            surface->cells[surface->n_cells++] = unknown[i];
            limits += rv_cell_limit(unknown[i]);
        }
    }
    surface->limit = limits / (float)MAX(surface->n_cells, 1);
    return far;
}

RV_VECTORISED static void borrow_for_surface(const Borrowing *b, Surface *surface, float far)
{
    int x = 0, y = 0;
    for (int i = 0; i < surface->n_cells; i++) {
        x += surface->cells[i]->x + surface->cells[i]->to_outline[0];
        y += surface->cells[i]->y + surface->cells[i]->to_outline[1];
    }
    gather_samples(b->work, x / surface->n_cells, y / surface->n_cells, far + same_surface / 3, surface);
    /* The last motion that was found, for each frame of the way. */
    Match pace = {0};
    for (int i = 0; i < b->count && surface->n_cells > 0 && surface->n_samples >= FEWEST_SAMPLES; i++) {
        const float frames = (float)b->others[i].frames_later;
        const Match expected = {frames * pace.x, frames * pace.y};
        if (!is_promising(surface, &b->others[i], b->flows[i], expected))
            continue;
        Match match = search(surface, &b->others[i], b->flows[i], &expected);
        if (!refine(surface, &b->others[i], &match))
            continue;
        copy_cells(surface, &b->others[i], match);
        pace = (Match){match.x / frames, match.y / frames};
    }
}

static void borrow_for_tile(const void *job, int index)
{
    const Borrowing *b = job;
    const RvPlate *plate = b->work->plate;
    const int x = index % b->across * TILE - plate->margin, y = index / b->across * TILE;
    const RvRect tile = {x, y, MIN(TILE, plate->width + plate->margin - x), MIN(TILE, plate->height - y)};
    Surface surface;
    float far = -1;
    for (int i = 0; i < SURFACES_IN_A_TILE; i++) {
        far = gather_cells(b->work, tile, far + same_surface, &surface);
        if (surface.n_cells == 0)
            return;
        borrow_for_surface(b, &surface, far);
    }
}

void rv_plate_borrow(RvPlateWork *work, const RvImage *luminance, const RvGlimpse *others, int count)
{
    g_autoptr(GPtrArray) flows = g_ptr_array_new_with_free_func((GDestroyNotify)rv_image_unref);
    for (int i = 0; i < count; i++)
        g_ptr_array_add(flows, rv_flow(luminance, others[i].luminance, &(RvFlowOptions){1, 6, 0}));
    const RvPlate *plate = work->plate;
    const Borrowing borrowing = {work, others, (RvImage **)flows->pdata, count,
                                 (plate->width + 2 * plate->margin + TILE - 1) / TILE};
    rv_parallel_rows(borrowing.across * ((plate->height + TILE - 1) / TILE), borrow_for_tile, &borrowing);
}
