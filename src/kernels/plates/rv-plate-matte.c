/* A soft matte along each outline. The step in depth gives a first one. Where the colours of the two sides
 * say that a whole stretch of the step is misplaced, they move it. A few steps towards the closed-form matte
 * of Levin, Lischinski and Weiss (2008) then fit it to every pixel. */
#include "rv-filters.h"
#include "rv-hairs.h"
#include "rv-plate.h"
#include "rv-two-colours.h"

enum { BLOCK = 8, STEPS = 5, VIDEO_STEPS = 3 };
enum { SURPLUS, OUTLINE_LENGTH, N_SUMS };

/* In the unit of colour, squared: less variance than this in a window is noise. */
static const float flatness = 1e-4f;
/* How strongly the matte holds to the first one, and the gain and the momentum of each step. */
static const float holding = 0.05f, gain = 1.5f, momentum = 0.3f;

/* The 3×3 pixels around a cell. Alpha is a straight function of colour there, found by @inverse. */
typedef struct {
    RvRgba mean, inverse[3];
    int above, below; /* Their cells. 0 unless all nine have one, which then lie in three runs. */
} Window;

typedef struct {
    const RvPlateWork *work;
    RvRgba *colours; /* With 1 in the place of alpha. */
    Window *windows;
    RvRgba *lines; /* Each window's function. */
    float *prior, *alpha, *velocity;
    float *fading; /* By how much its spill falls in a pixel. */
    guint8 *is_fixed;
} Matting;

static gsize block_of(const RvImage *blocks, const RvPlateCell *cell)
{
    return (gsize)(cell->y / BLOCK) * blocks->width + cell->x / BLOCK;
}

static RvImage *learn_sides(const RvPlateWork *work)
{
    const int across = (work->plate->width + BLOCK - 1) / BLOCK;
    const int down = (work->plate->height + BLOCK - 1) / BLOCK;
    RvImage *sides[] = {rv_image_new(across, down, RV_COLOUR_MOMENTS),
                        rv_image_new(across, down, RV_COLOUR_MOMENTS)};
    for (const RvPlateCell *cell = work->cells; cell < work->cells + work->count; cell++)
        if (cell->kind == RV_CELL_SOFT && (cell->x + cell->y) % 2 == 0)
            rv_add_colour_sample(sides[cell->distance > 0], block_of(sides[0], cell),
                                 (const float[]){cell->colour[0], cell->colour[1], cell->colour[2]},
                                 2e-3f +
                                     rv_smoothstep(0.25f * work->band, work->band, fabsf(cell->distance)));
    return rv_tell_sides_apart(sides, 0.8f, 6e-4f);
}

/* From @alpha, as far towards what the colour says as that is sure. */
static float ask_colour(const float terms[RV_SIDE_TERMS], const RvPlateCell *cell, float alpha, float band)
{
    const float precision = terms[RV_SIDE_PRECISION];
    const float answer = 0.5f + (rv_rgb_dot(*(const RvRgba *)terms, cell->colour) + terms[RV_SIDE_CONSTANT]) /
                                    (precision + 1e-6f);
    const float uncertainty = 2.5f * (1 + rv_square(cell->distance / (0.45f * band)));
    return fabsf(cell->distance) < band - 1.5f
               ? rv_mix(alpha, rv_smoothstep(0, 1, answer), precision / (precision + uncertainty))
               : alpha;
}

RV_VECTORISED static void move_misplaced_steps(const Matting *m)
{
    const RvPlateWork *work = m->work;
    g_autoptr(RvImage) evidence = learn_sides(work);
    g_autoptr(RvImage) sums = rv_image_new_like(evidence, N_SUMS);
    float terms[RV_SIDE_TERMS];
    for (int i = 0; i < work->count; i++) {
        const RvPlateCell *cell = &work->cells[i];
        if (cell->kind != RV_CELL_SOFT)
            continue;
        const gsize block = block_of(sums, cell);
        for (int term = 0; term < RV_SIDE_TERMS; term++)
            terms[term] = rv_image_plane(evidence, term)[block];
        rv_image_plane(sums, SURPLUS)[block] +=
            ask_colour(terms, cell, m->prior[i], work->band) - m->prior[i];
        rv_image_plane(sums, OUTLINE_LENGTH)[block] += fabsf(cell->distance) < 1 ? 0.5f : 0;
    }
    /* By how many pixels the step is misplaced, and then how far that is believed. */
    g_autoptr(RvImage) belief = rv_gaussian(sums, 0.55f);
    for (gsize i = 0; i < rv_image_area(belief); i++)
        belief->data[i] = rv_smoothstep(
            0.5f, 1.1f, fabsf(belief->data[i]) / (rv_image_plane(belief, OUTLINE_LENGTH)[i] + 0.7f));
    for (int i = 0; i < work->count; i++) {
        const RvPlateCell *cell = &work->cells[i];
        const float x = ((float)cell->x + 0.5f) / BLOCK - 0.5f, y = ((float)cell->y + 0.5f) / BLOCK - 0.5f;
        const float share = cell->kind == RV_CELL_SOFT ? rv_image_sample(belief, 0, x, y) : 0;
        if (share < 0.02f)
            continue;
        for (int term = 0; term < RV_SIDE_TERMS; term++)
            terms[term] = rv_image_sample(evidence, term, x, y);
        m->prior[i] = rv_mix(m->prior[i], ask_colour(terms, cell, m->prior[i], work->band), share);
    }
}

/* The outline is an object's if the matte falls across it. */
static gboolean follows_matte(const RvImage *matte, const RvPlateCell *cell)
{
    const float x = (float)(cell->x + cell->to_outline[0]), y = (float)(cell->y + cell->to_outline[1]);
    const float inwards =
        (cell->distance > 0 ? -4.f : 4.f) / hypotf(cell->to_outline[0], cell->to_outline[1]);
    const float dx = inwards * (float)cell->to_outline[0], dy = inwards * (float)cell->to_outline[1];
    return rv_image_sample(matte, 0, x + dx, y + dy) - rv_image_sample(matte, 0, x - dx, y - dy) > 0.4f;
}

/* The middle of three soft cells in a run, or 0. */
static int find_run(const RvPlateWork *work, int x, int y)
{
    const RvPlateCell *cell = y >= 0 && y < work->plate->height ? rv_plate_cell_at(work, x, y) : NULL;
    if (!cell || cell == work->cells || cell == work->cells + work->count - 1)
        return 0;
    return cell[-1].x == x - 1 && cell[1].x == x + 1 && cell[-1].y == cell[1].y &&
                   cell[-1].kind != RV_CELL_BEYOND && cell[1].kind != RV_CELL_BEYOND
               ? (int)(cell - work->cells)
               : 0;
}

static inline RvRgba cross(RvRgba a, RvRgba b)
{
    return __builtin_shufflevector(a, a, 1, 2, 0, 3) * __builtin_shufflevector(b, b, 2, 0, 1, 3) -
           __builtin_shufflevector(a, a, 2, 0, 1, 3) * __builtin_shufflevector(b, b, 1, 2, 0, 3);
}

static inline RvRgba sum_window(const RvRgba *values, const Window *window, int middle)
{
    const RvRgba *a = values + window->above, *b = values + middle, *c = values + window->below;
    return ((a[-1] + a[0] + a[1]) + (b[-1] + b[0] + b[1]) + (c[-1] + c[0] + c[1])) * (1 / 9.0f);
}

RV_VECTORISED static void prepare_windows(const void *job, int first, int end)
{
    const Matting *m = job;
    for (int i = first; i < end; i++) {
        const RvPlateCell *cell = &m->work->cells[i];
        Window *window = &m->windows[i];
        /* Further out in a wide blur, the first matte is good enough for a video. */
        const gboolean is_fitted =
            cell->kind == RV_CELL_SOFT && (!m->work->is_video || fabsf(cell->distance) < m->work->band);
        window->below =
            is_fitted && find_run(m->work, cell->x, cell->y) ? find_run(m->work, cell->x, cell->y + 1) : 0;
        window->above = window->below ? find_run(m->work, cell->x, cell->y - 1) : 0;
        m->lines[i] = (RvRgba){0, 0, 0, m->alpha[i]};
        if (!window->above)
            continue;
        window->mean = sum_window(m->colours, window, i);
        RvRgba rows[3] = {{9 * flatness}, {0, 9 * flatness}, {0, 0, 9 * flatness}};
        const int middles[] = {window->above, i, window->below};
        for (int k = 0; k < 9; k++) {
            const RvRgba difference = m->colours[middles[k / 3] + k % 3 - 1] - window->mean;
            for (int c = 0; c < 3; c++)
                rows[c] += difference[c] * difference;
        }
        const float scale =
            1 / rv_max(rv_rgb_dot(rows[0], cross(rows[1], rows[2])), 0.5f * powf(9 * flatness, 3));
        for (int c = 0; c < 3; c++)
            window->inverse[c] = scale * cross(rows[(c + 1) % 3], rows[(c + 2) % 3]);
    }
}

RV_VECTORISED static void fit_lines(const void *job, int first, int end)
{
    const Matting *m = job;
    for (int i = first; i < end; i++) {
        const Window *window = &m->windows[i];
        if (!window->above)
            continue;
        const int middles[] = {window->above, i, window->below};
        RvRgba sum = {0};
#pragma GCC unroll 9
        for (int k = 0; k < 9; k++)
            sum += m->alpha[middles[k / 3] + k % 3 - 1] * m->colours[middles[k / 3] + k % 3 - 1];
        const RvRgba covariance = sum - sum[3] * window->mean;
        const RvRgba slope = covariance[0] * window->inverse[0] + covariance[1] * window->inverse[1] +
                             covariance[2] * window->inverse[2];
        m->lines[i] = slope + (RvRgba){0, 0, 0, 1} * (sum[3] / 9 - rv_rgb_dot(slope, window->mean));
    }
}

RV_VECTORISED static void follow_lines(const void *job, int first, int end)
{
    const Matting *m = job;
    for (int i = first; i < end; i++) {
        if (!m->windows[i].above || m->is_fixed[i])
            continue;
        const RvRgba line = sum_window(m->lines, &m->windows[i], i);
        const float wanted = rv_rgb_dot(line, m->colours[i]) + line[3];
        m->velocity[i] =
            momentum * m->velocity[i] + gain * (wanted - m->alpha[i] + holding * (m->prior[i] - m->alpha[i]));
        m->alpha[i] += m->velocity[i];
    }
}

/* Keeps the further of the cell's own spill and what is left of its neighbour's. */
static inline void take_spill(const Matting *m, int i, int dx, int dy)
{
    const RvPlateWork *work = m->work;
    RvPlateCell *cell = &work->cells[i];
    const int x = cell->x + dx, y = cell->y + dy;
    const RvPlateCell *other = (guint)x < (guint)work->plate->width && (guint)y < (guint)work->plate->height
                                   ? rv_plate_cell_at(work, x, y)
                                   : NULL;
    if (!other || other->near < rv_cell_limit(cell) || other->far > rv_cell_limit(cell))
        return;

    const float fading = m->fading[other - work->cells];
    const float left = other->spill - (dx && dy ? (float)G_SQRT2 : 1) * fading;
    if (left > cell->spill) {
        cell->spill = left;
        m->fading[i] = fading;
    }
}

/* A lens, sharpening and compression all tint the background beside a near thing, past any matte. */
RV_VECTORISED static void spread_spill(const Matting *m)
{
    const RvPlateWork *work = m->work;
    for (int i = 0; i < work->count; i++) {
        RvPlateCell *cell = &work->cells[i];
        if (cell->kind != RV_CELL_SOFT)
            continue;
        const gboolean is_hair = cell->line == RV_HAIR && m->alpha[i] < 0.6f;
        m->fading[i] = 1 / (is_hair ? RV_HAIR_REACH : cell->edge.reach);
        cell->spill = is_hair ? 1 : rv_smoothstep(0.1f, 0.6f, m->alpha[i]);
        /* For a video, it is near enough to go by the step. */
        if (work->is_video)
            cell->spill = rv_clamp(1 + cell->distance * m->fading[i], cell->spill, 1);
    }
    if (!work->is_video) {
        for (int way = 1; way >= -1; way -= 2) {
            for (int i = way > 0 ? 0 : work->count - 1; i >= 0 && i < work->count; i += way) {
                if (m->alpha[i] >= 0.6f)
                    continue;
                take_spill(m, i, -way, 0);
                for (int dx = -1; dx <= 1; dx++)
                    take_spill(m, i, dx, -way);
            }
        }
    }
}

RV_VECTORISED static void store_matte(const void *job, int first, int end)
{
    const Matting *m = job;
    for (int i = first; i < end; i++) {
        RvPlateCell *cell = &m->work->cells[i];

        const gboolean passes = cell->line == RV_PASSING_LINE && cell->distance < -cell->edge.blur - 1;
        const float share = passes ? 0 : 1 - (float)cell->otherness / RV_LEVELS;
        cell->spill *= share;
        cell->clear = rv_clamp(1.02f - 1.04f * share * m->alpha[i], 0, 1 - 0.02f * cell->spill);
        cell->slope = m->windows[i].above ? sum_window(m->lines, &m->windows[i], i) : (RvRgba){0};
        cell->behind = cell->colour;
        cell->origin = cell->clear == 1 ? RV_ORIGIN_THIS_FRAME : RV_ORIGIN_UNKNOWN;
    }
}

void rv_plate_matte(RvPlateWork *work)
{
    const RvImage *matte = work->matte;
    const gsize count = work->count;
    g_autofree RvRgba *colours = g_new0(RvRgba, count + 1);
    g_autofree Window *windows = g_new0(Window, count + 1);
    g_autofree RvRgba *lines = g_new0(RvRgba, count + 1);
    g_autofree float *prior = g_new0(float, count + 1);
    g_autofree float *alpha = g_new0(float, count + 1);
    g_autofree float *velocity = g_new0(float, count + 1);
    g_autofree float *fading = g_new0(float, count + 1);
    g_autofree guint8 *is_fixed = g_new0(guint8, count + 1);
    const Matting m = {work, colours, windows, lines, prior, alpha, velocity, fading, is_fixed};
    for (gsize i = 0; i < count; i++) {
        m.colours[i] = work->cells[i].colour;
        m.colours[i][3] = 1;
        const RvPlateCell *cell = &work->cells[i];
        const float blur = rv_max(cell->edge.blur - 0.7f, 1);
        m.prior[i] = cell->kind == RV_CELL_SOFT ? rv_smoothstep(-blur, blur, cell->distance) : 1;
    }
    move_misplaced_steps(&m);
    for (gsize i = 0; i < count; i++) {
        const RvPlateCell *cell = &work->cells[i];
        is_fixed[i] = matte && cell->kind == RV_CELL_SOFT && follows_matte(matte, cell);
        m.alpha[i] = is_fixed[i] ? rv_image_at(matte, 0, cell->x, cell->y) : m.prior[i];
    }
    rv_plate_for_cells(work, prepare_windows, &m);
    for (int step = 0; step < (work->is_video ? VIDEO_STEPS : STEPS); step++) {
        rv_plate_for_cells(work, fit_lines, &m);
        rv_plate_for_cells(work, follow_lines, &m);
    }
    spread_spill(&m);
    rv_plate_for_cells(work, store_matte, &m);
}
