/* Finding the steps in a map, and the pixels around them. */
#include "rv-buffer.h"
#include "rv-plate.h"

/* In pixels either side of its crest: what is wider is a steep surface, not a blurred step. */
enum { WIDEST_RAMP = 6 };
/* Steps within this many pixels of each other are neighbours. */
enum { NEIGHBOURS = 4 };

/* A step between the pixel and the one after it. */
typedef struct {
    int x, y;
    gboolean is_upright; /* That one lies to its right, and not below. */
    int near_side;       /* 1 if that one is the nearer, or else -1. */
    float near, far;
} Step;

typedef struct {
    int x, y, step;
    gboolean is_near;
    RvCellKind kind;
} Claim;

typedef struct {
    RvPlateWork *work;
    float least_step;
    GArray *steps;
    Claim *claims;
    int n_claims, room;
} Search;

static gboolean is_opaque(const RvPicture *picture, int x, int y)
{
    return !picture->has_alpha || rv_encoded_at(picture, x, y)[3] > 0.99f;
}

/* @line runs through the pixel @at, of @length, with @stride between its values. */
static gboolean measure_ramp(const float *line, gssize stride, int at, int length, Step *step, int *crossing)
{
    const float rise = line[(at + 1) * stride] - line[at * stride], sign = copysignf(1, rise),
                crest = fabsf(rise);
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
    step->near = rv_max(line[first * stride], line[last * stride]);
    step->far = rv_min(line[first * stride], line[last * stride]);
    step->near_side = (int)sign;
    for (*crossing = first;
         *crossing + 1 < last && sign * (line[(*crossing + 1) * stride] - (step->near + step->far) / 2) < 0;)
        ++*crossing;
    return crest > 0.13f * (step->near - step->far);
}

static void consider(Search *search, int x, int y, gboolean is_upright)
{
    const RvImage *map = search->work->nearness;
    const int dx = is_upright, dy = !is_upright;
    const float across = rv_image_at(map, 0, x + dx, y + dy) - rv_image_at(map, 0, x, y);
    const float along = rv_image_at(map, 0, x + dy, y + dx) - rv_image_at(map, 0, x - dy, y - dx);
    Step step = {x, y, is_upright};
    if (fabsf(across) < 0.35f * fabsf(along) ||
        !(is_upright ? measure_ramp(rv_image_row(map, 0, y), 1, x, map->width, &step, &step.x)
                     : measure_ramp(map->data + x, map->width, y, map->height, &step, &step.y)))
        return;
    if (step.near - step.far >= search->least_step && is_opaque(search->work->picture, step.x, step.y) &&
        is_opaque(search->work->picture, step.x + dx, step.y + dy))
        g_array_append_val(search->steps, step);
}

RV_VECTORISED static void find_steps(Search *search)
{
    const RvImage *map = search->work->nearness;
    const int width = map->width;
    const float least_slope = search->least_step / 5;
    g_autofree guint8 *flags = g_new0(guint8, width);
    for (int turn = 0; turn < 2 * map->height - 1; turn++) {
        const gboolean is_upright = turn % 2 == 0;
        const float *row = rv_image_row(map, 0, turn / 2), *next = row + (is_upright ? 1 : width);
        const int count = width - is_upright;
#pragma omp simd
        for (int x = 0; x < count; x++)
            flags[x] = fabsf(next[x] - row[x]) > least_slope;
        for (const guint8 *flag = flags; (flag = memchr(flag, 1, flags + count - flag)); flag++)
            consider(search, (int)(flag - flags), turn / 2, is_upright);
    }
}

static int *place_of(const RvPlateWork *work, int x, int y)
{
    return work->places + (gsize)y * (work->plate->width + 2 * work->plate->margin) + x + work->plate->margin;
}

static const Step *step_of(const Search *search, const Claim *claim)
{
    return &g_array_index(search->steps, Step, claim->step);
}

/* Each step was measured along its own line. Unless neighbours agree on their depths, the outline frays when
 * it moves. A step that is only the shoulder of a greater one is dropped. */
RV_VECTORISED static void agree_on_depths(Search *search)
{
    const RvPlateWork *work = search->work;
    const Step *steps = (const Step *)(gconstpointer)search->steps->data;
    for (guint i = 0; i < search->steps->len; i++)
        *place_of(work, steps[i].x, steps[i].y) = (int)i + 1;
    g_autoptr(GArray) agreed = g_array_sized_new(FALSE, FALSE, sizeof(Step), search->steps->len);
    for (const Step *step = steps; step < steps + search->steps->len; step++) {
        float total = rv_square(step->near - step->far), near = total * step->near, far = total * step->far;
        for (int y = MAX(step->y - NEIGHBOURS, 0); y <= MIN(step->y + NEIGHBOURS, work->plate->height - 1);
             y++) {
            const int *places = place_of(work, 0, y);
            for (int x = MAX(step->x - NEIGHBOURS, 0); x <= MIN(step->x + NEIGHBOURS, work->plate->width - 1);
                 x++) {
                if (!places[x])
                    continue;
                const Step *other = &steps[places[x] - 1];
                const float shared = rv_min(step->near, other->near) - rv_max(step->far, other->far);
                const float weight =
                    shared > 0.6f * (step->near - step->far) ? rv_square(other->near - other->far) : 0;
                near += weight * other->near;
                far += weight * other->far;
                total += weight;
            }
        }
        Step mean = *step;
        mean.near = near / total;
        mean.far = far / total;
        if (fabsf(mean.near + mean.far - step->near - step->far) < step->near - step->far)
            g_array_append_val(agreed, mean);
    }
    for (guint i = 0; i < search->steps->len; i++)
        *place_of(work, steps[i].x, steps[i].y) = 0;
    g_array_append_vals(g_array_set_size(search->steps, 0), agreed->data, agreed->len);
}

static float squared_distance(const Step *step, int x, int y)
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
    *place_of(search->work, claim.x, claim.y) = search->n_claims;
}

/* A pixel goes to the nearest step on whose side it lies. */
static inline void offer(Search *search, Claim claim)
{
    const RvPlateWork *work = search->work;
    if ((guint)claim.x >= (guint)work->plate->width || (guint)claim.y >= (guint)work->plate->height)
        return;
    const int place = *place_of(work, claim.x, claim.y);
    Claim *holder = place ? &search->claims[place - 1] : NULL;
    if (holder && holder->step == claim.step)
        return;
    const Step *step = step_of(search, &claim);
    const float distance = squared_distance(step, claim.x, claim.y);
    if (distance >=
            (holder ? squared_distance(step_of(search, holder), claim.x, claim.y) : rv_square(work->band)) ||
        (rv_image_row(work->nearness, 0, claim.y)[claim.x] >= (step->near + step->far) / 2) !=
            claim.is_near ||
        !is_opaque(work->picture, claim.x, claim.y))
        return;
    if (holder)
        *holder = claim;
    else
        take(search, claim);
}

RV_VECTORISED static void spread_bands(Search *search)
{
    for (guint i = 0; i < search->steps->len; i++) {
        const Step *step = &g_array_index(search->steps, Step, i);
        offer(search, (Claim){step->x, step->y, (int)i, step->near_side < 0});
        offer(search,
              (Claim){step->x + step->is_upright, step->y + !step->is_upright, (int)i, step->near_side > 0});
    }
    for (int i = 0; i < search->n_claims; i++) {
        const Claim from = search->claims[i];
#pragma GCC unroll 4
        for (int way = 0; way < 4; way++)
            offer(search, (Claim){from.x + (way == 0) - (way == 1), from.y + (way == 2) - (way == 3),
                                  from.step, from.is_near});
    }
}

/* Eyes lie side by side, so only what is beside a step can come into view. */
static void reach_behind(Search *search)
{
    const RvPlateWork *work = search->work;
    for (guint i = 0; i < search->steps->len; i++) {
        const Step *step = &g_array_index(search->steps, Step, i);
        const float *row = rv_image_row(work->nearness, 0, step->y);
        int left = step->is_upright ? (int)(work->reach * (step->near - step->far)) + 3 : 0;
        for (int x = step->x + (step->near_side > 0); left > 0 && x >= 0 && x < work->plate->width;
             x += step->near_side, left--) {
            if (row[x] < (step->near + step->far) / 2 || !is_opaque(work->picture, x, step->y))
                break;
            if (!*place_of(work, x, step->y))
                take(search, (Claim){x, step->y, (int)i, TRUE, RV_CELL_HIDDEN});
        }
    }
}

static void reach_beyond(Search *search)
{
    const RvPlateWork *work = search->work;
    for (int y = 0; y < work->plate->height; y++) {
        for (int side = -1; side <= 1; side += 2) {
            const int edge = side < 0 ? 0 : work->plate->width - 1;
            const float nearness = rv_image_row(work->nearness, 0, y)[edge];
            g_array_append_vals(search->steps,
                                &(Step){edge - (side < 0), y, TRUE, side, nearness + 0.2f, nearness}, 1);
            for (int i = 1; i <= work->plate->margin && is_opaque(work->picture, edge, y); i++)
                take(search, (Claim){edge + side * i, y, (int)search->steps->len - 1, TRUE, RV_CELL_BEYOND});
        }
    }
}

static RvPlateCell cell_of(const Search *search, const Claim *claim)
{
    const Step *step = step_of(search, claim);
    /* To the pixel on the other side of the step, so that the way is never nothing. */
    const int other = claim->is_near == (step->near_side < 0);
    const int to_x = step->x + other * step->is_upright - claim->x,
              to_y = step->y + other * !step->is_upright - claim->y;
    return (RvPlateCell){
        .colour = claim->kind == RV_CELL_BEYOND ? (RvRgba){0}
                                                : rv_encoded_at(search->work->picture, claim->x, claim->y),
        .x = claim->x,
        .y = claim->y,
        .near = step->near,
        .far = step->far,
        .distance = (claim->is_near ? 1.f : -1.f) * sqrtf(squared_distance(step, claim->x, claim->y)),
        .to_outline = {(gint16)CLAMP(to_x, -9999, 9999), (gint16)to_y},
        .kind = claim->kind};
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
        int *places = place_of(work, -plate->margin, y);
#pragma omp simd
        for (int x = 0; x < width; x++)
            flags[x] = places[x] != 0;
        for (const guint8 *next = flags; (next = memchr(next, 1, flags + width - next));) {
            for (int *place = places + (next - flags); *next; next++, place++) {
                work->cells[work->count] = cell_of(search, &search->claims[*place - 1]);
                *place = ++work->count;
            }
        }
    }
    g_array_append_val(plate->row_starts, work->count);
}

void rv_plate_find_cells(RvPlateWork *work, float least_step, int margin)
{
    RvPlate *plate = work->plate;
    *plate = (RvPlate){.width = work->nearness->width, .height = work->nearness->height, .margin = margin};
    work->places = rv_buffer_new_zeroed(sizeof(int) * (plate->width + 2 * margin) * plate->height);
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Step));
    Search search = {work, least_step, steps};
    find_steps(&search);
    agree_on_depths(&search);
    spread_bands(&search);
    reach_behind(&search);
    reach_beyond(&search);
    list_cells(&search);
    g_free(search.claims);
}
