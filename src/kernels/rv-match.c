#include "rv-match.h"

#include "rv-parallel.h"

typedef struct {
    const RvField *query, *candidate;
    int step;
    float per_cell; /* The cost of one cell of distance, squared, in the units of the bytes. */
    RvImage *out;
} Matching;

typedef struct {
    int x, y, unlike;
    float cost;
} Best;

/* Rows and columns go outwards, and stop where distance alone costs more than the best so far. */
static inline void search_row(const Matching *m, const gint8 *wanted, int x, int y, int dy, Best *best)
{
    for (int side = -1; side <= 1; side += 2) {
        for (int dx = side < 0 ? 0 : 1; x + dx >= 0 && x + dx < m->candidate->width; dx += side) {
            const float travel = m->per_cell * (float)(dx * dx + dy * dy);
            if (travel >= best->cost)
                break;
            const gint8 *offered = rv_field_at(m->candidate, x + dx, y + dy);
            /* SIFT's length, as a constant, lets the loop unroll. */
            const int unlike = m->query->length == 128
                                   ? rv_squared_difference(wanted, offered, 128)
                                   : rv_squared_difference(wanted, offered, m->query->length);
            if (travel + (float)unlike < best->cost)
                *best = (Best){dx, dy, unlike, travel + (float)unlike};
        }
    }
}

RV_VECTORISED static void match_row(const void *job, int row)
{
    const Matching *m = job;
    const int y = row * m->step + m->step / 2, height = m->candidate->height;
    for (int column = 0; column < m->out->width; column++) {
        const int x = column * m->step + m->step / 2;
        Best best = {.cost = INFINITY};
        for (int turn = 0; turn < 2 * height; turn++) {
            const int dy = turn % 2 ? -(turn + 1) / 2 : turn / 2;
            if (y + dy >= 0 && y + dy < height)
                search_row(m, rv_field_at(m->query, x, y), x, y, dy, &best);
        }
        rv_image_row(m->out, RV_MATCH_X, row)[column] = (float)best.x;
        rv_image_row(m->out, RV_MATCH_Y, row)[column] = (float)best.y;
        rv_image_row(m->out, RV_MATCH_COST, row)[column] = (float)best.unlike / rv_square(RV_FIELD_UNIT);
    }
}

RvImage *rv_match(const RvField *query, const RvField *candidate, int step, float position_weight)
{
    const Matching matching = {query, candidate, step,
                               rv_square(RV_FIELD_UNIT * position_weight / (float)query->width),
                               rv_image_new(query->width / step, query->height / step, 3)};
    rv_parallel_rows(matching.out->height, match_row, &matching);
    return matching.out;
}
