#include "rv-snap.h"

#include "rv-filters.h"
#include "rv-parallel.h"

/* The places that are tried across a step. */
enum { EACH_WAY = 8, PLACES = 2 * EACH_WAY + 1 };

/* A pixel on the crest of a step. */
typedef struct {
    float x, y, across, down; /* Where exactly it lies, and the way to its near side. */
    float height;
    float contrast[PLACES];
    float shift; /* Towards the near side. */
    float gain;  /* The contrast there over that where it lies. */
} Crest;

typedef struct {
    const RvImage *colour;
    float reach;
    Crest *crests;
    int count;
    const int *row_starts; /* For each row, and one more: its first crest. */
} Snapping;

static void find_crests(const RvImage *map, GArray *crests, int *row_starts)
{
    const float least_slope = 0.012f;
    g_autoptr(RvImage) smooth = rv_gaussian(map, 0.8f);
    g_autoptr(RvImage) gradient = rv_gradient(smooth, 0);
    g_autoptr(RvImage) slopes = rv_magnitude(gradient);
    for (int y = 0; y < map->height; y++) {
        for (int x = 0; x < map->width; x++) {
            const float slope = rv_image_row(slopes, 0, y)[x];
            if (slope < least_slope)
                continue;
            const float across = rv_image_row(gradient, 0, y)[x] / slope;
            const float down = rv_image_row(gradient, 1, y)[x] / slope;
            const float before = rv_image_sample(slopes, 0, (float)x - across, (float)y - down);
            const float after = rv_image_sample(slopes, 0, (float)x + across, (float)y + down);
            if (slope < before || slope <= after || before + after > 1.95f * slope)
                continue;
            const float offset = (after - before) / (2 * (2 * slope - before - after));
            const Crest crest = {.x = (float)x + offset * across,
                                 .y = (float)y + offset * down,
                                 .across = across,
                                 .down = down,
                                 .height = slope};
            g_array_append_val(crests, crest);
        }
        row_starts[y + 1] = (int)crests->len;
    }
}

static void measure_row(const void *job, int y)
{
    const Snapping *s = job;
    for (Crest *crest = s->crests + s->row_starts[y]; crest < s->crests + s->row_starts[y + 1]; crest++) {
        for (int place = 0; place < PLACES; place++) {
            const float shift = s->reach * (float)(place - EACH_WAY) / EACH_WAY;
            const float far = shift - 0.7f;
            const float near = shift + 0.7f;
            float squares = 0;
            for (int c = 0; c < 3; c++)
                squares += rv_square(rv_image_sample(s->colour, c, crest->x + near * crest->across,
                                                     crest->y + near * crest->down) -
                                     rv_image_sample(s->colour, c, crest->x + far * crest->across,
                                                     crest->y + far * crest->down));
            /* The fourth root keeps one bright mark from outvoting a long, faint outline. */
            crest->contrast[place] = sqrtf(sqrtf(squares + 1e-4f));
        }
    }
}

/* Among the crests around @crest that face the same way. */
static void gather_votes(const Snapping *s, const Crest *crest, float votes[PLACES])
{
    const float radius = 7 * s->reach;
    const int top = MAX((int)(crest->y - radius), 0);
    const int bottom = MIN((int)(crest->y + radius) + 1, s->colour->height);
    for (const Crest *other = s->crests + s->row_starts[top]; other < s->crests + s->row_starts[bottom];
         other++) {
        if (fabsf(other->x - crest->x) > radius)
            continue;
        const float closeness =
            1 - (rv_square(other->x - crest->x) + rv_square(other->y - crest->y)) / rv_square(radius);
        const float weight = rv_max(closeness, 0) *
                             rv_max(other->across * crest->across + other->down * crest->down - 0.5f, 0) *
                             other->height;
        for (int place = 0; place < PLACES; place++)
            votes[place] += weight * other->contrast[place];
    }
}

static void choose_row(const void *job, int y)
{
    const Snapping *s = job;
    const float cost = 0.25f;
    for (Crest *crest = s->crests + s->row_starts[y]; crest < s->crests + s->row_starts[y + 1]; crest++) {
        float votes[PLACES] = {0};
        gather_votes(s, crest, votes);
        int best = EACH_WAY;
        for (int place = 0; place < PLACES; place++)
            votes[place] *= 1 - cost * rv_square((float)(place - EACH_WAY) / EACH_WAY);
        for (int place = 0; place < PLACES; place++)
            best = votes[place] > votes[best] ? place : best;
        crest->gain = votes[best] / votes[EACH_WAY];
        crest->shift =
            s->reach * (float)(best - EACH_WAY) / EACH_WAY * rv_smoothstep(1.03f, 1.13f, crest->gain);
    }
}

/* From 0 to 1. Even in a true map some steps have a stronger edge beside them, but most have none. */
static float measure_misfit(const Snapping *s)
{
    float off = 0, total = 0;
    for (const Crest *crest = s->crests; crest < s->crests + s->count; crest++) {
        off += crest->height * rv_min(crest->gain - 1, 0.5f);
        total += crest->height;
    }
    return rv_smoothstep(0.13f, 0.2f, off / total);
}

/* Three channels: the weighted shifts across and down, and their weight. Each is laid where its step is
 * going. */
static RvImage *spread_shifts(const Snapping *s)
{
    g_autoptr(RvImage) sums = rv_image_new_like(s->colour, 3);
    for (const Crest *crest = s->crests; crest < s->crests + s->count; crest++) {
        const float across = crest->shift * crest->across;
        const float down = crest->shift * crest->down;
        const float parts[] = {across, down, 1};
        const int x = rv_clamp_index(rv_round(crest->x + across), sums->width);
        const int y = rv_clamp_index(rv_round(crest->y + down), sums->height);
        for (int c = 0; c < 3; c++)
            rv_image_row(sums, c, y)[x] += crest->height * parts[c];
    }
    return rv_gaussian(sums, 0.6f * s->reach);
}

RvImage *rv_snap_steps(const RvImage *map, const RvImage *colour, float reach)
{
    g_autoptr(GArray) crests = g_array_new(FALSE, FALSE, sizeof(Crest));
    g_autofree int *row_starts = g_new0(int, map->height + 1);
    find_crests(map, crests, row_starts);
    /* A map that is all steps is noise, and would take long. */
    if (crests->len == 0 || crests->len > rv_image_area(map) / 6)
        return rv_image_copy(map);
    const Snapping snapping = {.colour = colour,
                               .reach = reach,
                               .crests = (Crest *)crests->data,
                               .count = (int)crests->len,
                               .row_starts = row_starts};
    rv_parallel_rows(map->height, measure_row, &snapping);
    rv_parallel_rows(map->height, choose_row, &snapping);

    const float misfit = measure_misfit(&snapping);
    if (!(misfit > 0))
        return rv_image_copy(map);
    g_autoptr(RvImage) shifts = spread_shifts(&snapping);
    RvImage *snapped = rv_image_new_like(map, 1);
    for (int y = 0; y < map->height; y++) {
        for (int x = 0; x < map->width; x++) {
            const float weight = (rv_image_row(shifts, 2, y)[x] + 2e-5f) / misfit;
            rv_image_row(snapped, 0, y)[x] =
                rv_image_sample(map, 0, (float)x - rv_image_row(shifts, 0, y)[x] / weight,
                                (float)y - rv_image_row(shifts, 1, y)[x] / weight);
        }
    }
    return snapped;
}
