#include "rv-match.h"

#include "rv-parallel.h"

typedef struct {
    const RvField *query, *candidate;
    int step;
    float per_cell; /* The cost of one cell of distance, squared, in the units of the bytes. */
    RvImage *out;
    /* The candidate's values at the width that processors multiply, and each descriptor's squared length. */
    gint16 *values;
    int *squares;
} Matching;

typedef struct {
    int x, y, unlike;
    float cost;
} Best;

static inline int dot(const gint16 *a, const gint16 *b, int length)
{
    int sum = 0;
    for (int i = 0; i < length; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Returns the squared length. */
static inline int widen(const gint8 *descriptor, int length, gint16 *restrict wide)
{
    for (int i = 0; i < length; i++)
        wide[i] = (gint16)descriptor[i];
    return dot(wide, wide, length);
}

RV_VECTORISED static void widen_row(const void *job, int y)
{
    const Matching *m = job;
    const int length = m->candidate->length;
    for (int x = 0, at = y * m->candidate->width; x < m->candidate->width; x++, at++)
        m->squares[at] = widen(rv_field_at(m->candidate, x, y), length, m->values + (gsize)at * length);
}

/* Rows and columns go outwards, and stop where distance alone costs more than the best so far. */
static inline Best search(const Matching *m, int x, int y, int length, gint16 *restrict wanted)
{
    const int width = m->candidate->width, height = m->candidate->height;
    const int square = widen(rv_field_at(m->query, x, y), length, wanted);
    Best best = {.cost = INFINITY};
    for (int turn = 0; turn < 4 * height; turn++) {
        const int dy = turn / 2 % 2 ? -(turn / 2 + 1) / 2 : turn / 4;
        const int side = turn % 2 ? 1 : -1;
        if (y + dy < 0 || y + dy >= height)
            continue;
        for (int dx = side < 0 ? 0 : 1; x + dx >= 0 && x + dx < width; dx += side) {
            const float travel = m->per_cell * (float)(dx * dx + dy * dy);
            if (travel >= best.cost)
                break;
            const gsize at = (gsize)(y + dy) * width + x + dx;
            const int unlike = square + m->squares[at] - 2 * dot(wanted, m->values + at * length, length);
            if (travel + (float)unlike < best.cost)
                best = (Best){.x = dx, .y = dy, .unlike = unlike, .cost = travel + (float)unlike};
        }
    }
    return best;
}

RV_VECTORISED static void match_row(const void *job, int row)
{
    const Matching *m = job;
    g_autofree gint16 *wanted = g_new(gint16, m->query->length);
    const int y = row * m->step + m->step / 2;
    for (int column = 0; column < m->out->width; column++) {
        const int x = column * m->step + m->step / 2;
        /* SIFT's length, as a constant, lets the loop unroll. */
        const Best best = m->query->length == 128 ? search(m, x, y, 128, wanted)
                                                  : search(m, x, y, m->query->length, wanted);
        rv_image_row(m->out, RV_MATCH_X, row)[column] = (float)best.x;
        rv_image_row(m->out, RV_MATCH_Y, row)[column] = (float)best.y;
        rv_image_row(m->out, RV_MATCH_COST, row)[column] = (float)best.unlike / rv_square(RV_FIELD_UNIT);
    }
}

RvImage *rv_match(const RvField *query, const RvField *candidate, int step, float position_weight)
{
    g_autofree gint16 *values = g_new(gint16, rv_field_size(candidate));
    g_autofree int *squares = g_new(int, (gsize)candidate->width * candidate->height);
    const Matching matching = {.query = query,
                               .candidate = candidate,
                               .step = step,
                               .per_cell = rv_square(RV_FIELD_UNIT * position_weight / (float)query->width),
                               .out = rv_image_new(query->width / step, query->height / step, 3),
                               .values = values,
                               .squares = squares};
    rv_parallel_rows(candidate->height, widen_row, &matching);
    rv_parallel_rows(matching.out->height, match_row, &matching);
    return matching.out;
}
