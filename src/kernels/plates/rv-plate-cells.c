/* Finding the pixels around the steps in a map. */
#include "rv-buffer.h"
#include "rv-hairs.h"
#include "rv-plate-steps.h"

/* In pixels: beyond all that a subject spills, this much of the background alone is needed. */
enum { CLEAN_RING = 4, VIDEO_RING = 1 };

/* In percent of the size. */
static const float longest_hair = 7;

typedef struct {
    int x, y, step;
    gboolean is_near;
    RvCellKind kind;
    guint8 line, is_beside_hair;
} Claim;

typedef struct {
    RvPlateWork *work;
    GArray *steps;
    float longest_hair; /* In pixels. While hairs are looked for, the far side is claimed this far. */
    Claim *claims;
    int n_claims, room;
} Search;

static const RvDepthStep *step_of(const Search *search, const Claim *claim)
{
    return &g_array_index(search->steps, RvDepthStep, claim->step);
}

static float squared_distance(const RvDepthStep *step, int x, int y)
{
    return rv_square((float)(x - step->x) - 0.5f * (float)step->is_upright) +
           rv_square((float)(y - step->y) - 0.5f * (float)!step->is_upright);
}

static void take(Search *search, Claim claim)
{
    if (G_UNLIKELY(search->n_claims == search->room)) {
        search->room = MAX(2 * search->room, 1 << 14);
        search->claims = g_renew(Claim, search->claims, search->room);
    }
    search->claims[search->n_claims++] = claim;
    *rv_plate_place(search->work, claim.x, claim.y) = search->n_claims;
}

static inline float band_of(const RvPlateWork *work, const RvDepthStep *step, gboolean is_near)
{
    const float ring = work->is_video ? VIDEO_RING : CLEAN_RING;
    return rv_max(work->band, is_near ? step->edge.blur + ring - 1 : step->edge.reach + ring);
}

/* A pixel goes to the nearest step on whose side it lies. */
static inline void offer(Search *search, Claim claim)
{
    const RvPlateWork *work = search->work;
    if ((guint)claim.x >= (guint)work->plate->width || (guint)claim.y >= (guint)work->plate->height)
        return;
    const int place = *rv_plate_place(work, claim.x, claim.y);
    Claim *holder = place ? &search->claims[place - 1] : NULL;
    if (holder && holder->step == claim.step)
        return;
    const RvDepthStep *step = step_of(search, &claim);
    const float distance = squared_distance(step, claim.x, claim.y);
    const float limit =
        holder
            ? squared_distance(step_of(search, holder), claim.x, claim.y)
            : rv_square(rv_max(band_of(work, step, claim.is_near), claim.is_near ? 0 : search->longest_hair));
    if (distance >= limit || !rv_is_opaque_at(work->picture, claim.x, claim.y))
        return;
    const gboolean is_near = rv_image_row(work->nearness, 0, claim.y)[claim.x] >= rv_step_middle(step);
    /* Right at a ragged step, a pixel may have no neighbour on its own side, and would be left as a pinhole.
     */
    if (is_near != claim.is_near && (holder || distance > rv_square(2.5f)))
        return;
    claim.is_near = is_near;
    if (holder)
        *holder = claim;
    else
        take(search, claim);
}

RV_VECTORISED static void spread_bands(Search *search)
{
    for (guint i = 0; i < search->steps->len; i++) {
        const RvDepthStep *step = &g_array_index(search->steps, RvDepthStep, i);
        offer(search, (Claim){step->x, step->y, (int)i, step->near_side < 0});
        offer(search,
              (Claim){step->x + step->is_upright, step->y + !step->is_upright, (int)i, step->near_side > 0});
    }
    for (int i = 0; i < search->n_claims; i++) {
        const Claim from = search->claims[i];
#pragma GCC unroll 4
        for (int way = 0; way < 4; way++)
            offer(search, (Claim){from.x + rv_way_x[way], from.y + rv_way_y[way], from.step, from.is_near});
    }
}

static Claim *claim_at(const Search *search, int x, int y)
{
    const RvPlate *plate = search->work->plate;
    const int place = (guint)x < (guint)plate->width && (guint)y < (guint)plate->height
                          ? *rv_plate_place(search->work, x, y)
                          : 0;
    return place ? &search->claims[place - 1] : NULL;
}

static float distance_of(const Search *search, const Claim *claim)
{
    return sqrtf(squared_distance(step_of(search, claim), claim->x, claim->y));
}

static void mark_beside(const Search *search, const Claim *hair)
{
    const int reach = (int)RV_HAIR_REACH + CLEAN_RING;
    for (int y = hair->y - reach; y <= hair->y + reach; y++) {
        for (int x = hair->x - reach; x <= hair->x + reach; x++) {
            Claim *other = claim_at(search, x, y);
            if (other)
                other->is_beside_hair = TRUE;
        }
    }
}

/* A hair moves with its outline to its end. Past their bands, only the pixels around such keep their claims.
 */
static void keep_hairs(Search *search)
{
    const RvPlateWork *work = search->work;
    Claim *claims = search->claims;
    const int count = search->n_claims;
    g_autoptr(RvImage) distances = rv_image_new_like(work->nearness, 1);
    for (int i = 0; i < count; i++)
        if (!claims[i].is_near)
            rv_image_row(distances, 0, claims[i].y)[claims[i].x] = distance_of(search, &claims[i]);
    g_autofree guint8 *lines = rv_find_hairs(work->picture, distances, work->band, search->longest_hair);
    for (int i = 0; i < count; i++) {
        claims[i].line = lines[(gsize)claims[i].y * distances->width + claims[i].x];
        if (claims[i].line == RV_HAIR)
            mark_beside(search, &claims[i]);
    }
    search->n_claims = 0;
    for (int i = 0; i < count; i++) {
        const Claim claim = claims[i];
        *rv_plate_place(work, claim.x, claim.y) = 0;
        if (claim.is_near || claim.is_beside_hair ||
            distance_of(search, &claim) < band_of(work, step_of(search, &claim), FALSE))
            take(search, claim);
    }
}

/* Eyes lie side by side, so only what is beside an outline can come into view. @way is 1 or -1. */
static void reach_behind(Search *search, Claim start, int way)
{
    const RvPlateWork *work = search->work;
    const RvDepthStep *step = step_of(search, &start);
    const float *row = rv_image_row(work->nearness, 0, start.y);
    int left = (int)(work->reach * (step->near - step->far)) + 3;
    for (int x = start.x; left > 0 && x >= 0 && x < work->plate->width; x += way, left--) {
        if (row[x] < rv_step_middle(step) || !rv_is_opaque_at(work->picture, x, start.y))
            break;
        if (!*rv_plate_place(work, x, start.y))
            take(search, (Claim){x, start.y, start.step, TRUE, RV_CELL_HIDDEN});
    }
}

RV_VECTORISED static void reach_behind_outlines(Search *search)
{
    const int count = search->n_claims;
    for (int i = 0; i < count; i++) {
        const Claim claim = search->claims[i];
        if (!claim.is_near || squared_distance(step_of(search, &claim), claim.x, claim.y) > rv_square(3))
            continue;
        for (int way = -1; way <= 1; way += 2) {
            const Claim *before = claim_at(search, claim.x - way, claim.y);
            if (before && !before->is_near)
                reach_behind(search, claim, way);
        }
    }
}

RV_VECTORISED static void reach_beyond(Search *search)
{
    const RvPlateWork *work = search->work;
    for (int y = 0; y < work->plate->height; y++) {
        for (int side = -1; side <= 1; side += 2) {
            const int edge = side < 0 ? 0 : work->plate->width - 1;
            const float nearness = rv_image_row(work->nearness, 0, y)[edge];
            g_array_append_vals(search->steps,
                                &(RvDepthStep){edge - (side < 0), y, TRUE, side, nearness + 0.2f, nearness},
                                1);
            for (int i = 1; i <= work->plate->margin && rv_is_opaque_at(work->picture, edge, y); i++)
                take(search, (Claim){edge + side * i, y, (int)search->steps->len - 1, TRUE, RV_CELL_BEYOND});
        }
    }
}

/* A wide band may run up to another thing, which is nearer than the background. */
static inline float measure_otherness(const RvPlateWork *work, const RvPlateCell *cell)
{
    const float rise =
        (rv_image_row(work->nearness, 0, cell->y)[cell->x] - cell->far) / (cell->near - cell->far);
    return rv_smoothstep(0.1f, 0.3f, rise) * rv_smoothstep(1, 4, -cell->distance - cell->edge.blur);
}

/* Field by field, since a whole cell that is put together and then copied stalls the processor. */
static inline void fill_cell(const Search *search, const Claim *claim, RvPlateCell *cell)
{
    const RvDepthStep *step = step_of(search, claim);
    /* To the pixel on the other side of the step, so that the way is never nothing. */
    const int other = claim->is_near == (step->near_side < 0);
    const int to_x = step->x + other * step->is_upright - claim->x;
    const int to_y = step->y + other * !step->is_upright - claim->y;
    memset(cell, 0, sizeof *cell);
    if (claim->kind != RV_CELL_BEYOND)
        cell->colour = rv_encoded_at(search->work->picture, claim->x, claim->y);
    cell->x = claim->x;
    cell->y = claim->y;
    cell->near = step->near;
    cell->far = step->far;
    cell->edge = step->edge;
    if (claim->is_beside_hair)
        cell->edge.plainness = 1;
    cell->distance = (claim->is_near ? 1.f : -1.f) * distance_of(search, claim);
    cell->to_outline[0] = (gint16)CLAMP(to_x, -9999, 9999);
    cell->to_outline[1] = (gint16)to_y;
    cell->kind = claim->kind;
    cell->line = claim->line;
    if (cell->distance < -step->edge.blur - 1 && !claim->is_beside_hair)
        cell->otherness = rv_to_byte(measure_otherness(search->work, cell));
}

RV_VECTORISED static void list_cells(const Search *search)
{
    RvPlateWork *work = search->work;
    RvPlate *plate = work->plate;
    plate->cells = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(RvPlateCell)), search->n_claims);
    plate->row_starts = g_array_sized_new(FALSE, FALSE, sizeof(int), plate->height + 1);
    work->cells = (RvPlateCell *)(void *)plate->cells->data;
    const int width = plate->width + 2 * plate->margin;
    g_autofree guint8 *flags = g_new0(guint8, width + 1);
    for (int y = 0; y < plate->height; y++) {
        g_array_append_val(plate->row_starts, work->count);
        int *places = rv_plate_place(work, -plate->margin, y);
#pragma omp simd
        for (int x = 0; x < width; x++)
            flags[x] = places[x] != 0;
        for (const guint8 *next = flags; (next = memchr(next, 1, flags + width - next));) {
            for (int *place = places + (next - flags); *next; next++, place++) {
                fill_cell(search, &search->claims[*place - 1], &work->cells[work->count]);
                *place = ++work->count;
            }
        }
    }
    g_array_append_val(plate->row_starts, work->count);
}

void rv_plate_find_cells(RvPlateWork *work, int margin)
{
    RvPlate *plate = work->plate;
    *plate = (RvPlate){.width = work->nearness->width, .height = work->nearness->height, .margin = margin};
    work->places = rv_buffer_new_zeroed(sizeof(int) * (plate->width + 2 * margin) * plate->height);
    g_autoptr(GArray) steps = rv_plate_find_steps(work);
    /* In a video they would come and go. */
    Search search = {work, steps, work->is_video ? 0 : rv_image_length(work->nearness, longest_hair)};
    spread_bands(&search);
    if (search.longest_hair > 0)
        keep_hairs(&search);
    reach_behind_outlines(&search);
    reach_beyond(&search);
    list_cells(&search);
    g_free(search.claims);
}
