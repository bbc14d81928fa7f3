#include "rv-sift-flow.h"

enum { REACH = 7, SIDE = 2 * REACH + 1, LABELS = SIDE * SIDE };

/* In squared distances between unit descriptors. */
static const float worst_match = 1.2f, cost_of_a_step = 0.01f, longest_jump = 6;

RV_VECTORISED static float distance_between(const gint8 *a, const gint8 *b, int length)
{
    int sum = 0;
    for (int i = 0; i < length; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return (float)sum / rv_square(RV_FIELD_UNIT);
}

static void find_costs(const RvField *query, const RvField *candidate, int x, int y, int step, float *costs)
{
    for (int dy = -REACH; dy <= REACH; dy++) {
        for (int dx = -REACH; dx <= REACH; dx++) {
            const int u = x + step * dx, v = y + step * dy;
            const gboolean is_inside = u >= 0 && v >= 0 && u < query->width && v < query->height;
            *costs++ = cost_of_a_step * (float)(ABS(dx) + ABS(dy)) +
                       (is_inside ? rv_min(distance_between(rv_field_at(query, x, y),
                                                            rv_field_at(candidate, u, v), query->length),
                                           worst_match)
                                  : 2 * worst_match);
        }
    }
}

/* Turns what a cell believes into what its neighbour pays for each label. */
static void pass_on(float *message, float smoothness)
{
    float least = INFINITY;
    for (int label = 0; label < LABELS; label++)
        least = rv_min(least, message[label]);
    for (int label = 0; label < LABELS; label++)
        message[label] = rv_min(message[label] - least, smoothness * longest_jump);
    for (int down = 0; down < 2; down++) {
        const int along = down ? SIDE : 1;
        const int across = down ? 1 : SIDE;
        for (int line = 0; line < SIDE; line++) {
            float *m = message + line * across;
            for (int i = 1; i < SIDE; i++)
                m[i * along] = rv_min(m[i * along], m[(i - 1) * along] + smoothness);
            for (int i = SIDE - 2; i >= 0; i--)
                m[i * along] = rv_min(m[i * along], m[(i + 1) * along] + smoothness);
        }
    }
}

static void sweep(const float *costs, float *beliefs, int first, int stride, int count, float smoothness)
{
    float message[LABELS] = {0};
    for (int cell = first; count-- > 0; cell += stride) {
        for (int label = 0; label < LABELS; label++) {
            beliefs[cell * LABELS + label] += message[label];
            message[label] += costs[cell * LABELS + label];
        }
        pass_on(message, smoothness);
    }
}

RvImage *rv_sift_flow(const RvField *query, const RvField *candidate, int step, float smoothness)
{
    const int columns = query->width / step, rows = query->height / step, cells = columns * rows;
    g_autofree float *costs = g_new0(float, (gsize)cells *LABELS);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            find_costs(query, candidate, column * step + step / 2, row * step + step / 2, step,
                       costs + (row * columns + column) * LABELS);
    g_autofree float *beliefs = g_memdup2(costs, (gsize)cells * LABELS * sizeof *costs);
    for (int row = 0; row < rows; row++) {
        sweep(costs, beliefs, row * columns, 1, columns, smoothness);
        sweep(costs, beliefs, (row + 1) * columns - 1, -1, columns, smoothness);
    }
    for (int column = 0; column < columns; column++) {
        sweep(costs, beliefs, column, columns, rows, smoothness);
        sweep(costs, beliefs, cells - columns + column, -columns, rows, smoothness);
    }
    RvImage *found = rv_image_new(columns, rows, 3);
    for (int cell = 0; cell < cells; cell++) {
        int best = 0;
        for (int label = 1; label < LABELS; label++)
            best = beliefs[cell * LABELS + label] < beliefs[cell * LABELS + best] ? label : best;
        const div_t place = div(best, SIDE);
        rv_image_plane(found, RV_MATCH_X)[cell] = (float)(step * (place.rem - REACH));
        rv_image_plane(found, RV_MATCH_Y)[cell] = (float)(step * (place.quot - REACH));
        rv_image_plane(found, RV_MATCH_COST)[cell] = costs[cell * LABELS + best];
    }
    return found;
}
