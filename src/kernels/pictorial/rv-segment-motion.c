#include "rv-segment-motion.h"

enum { SEEDS = 12, REFINEMENTS = 5 };

/* Any larger loss counts the same, so that a few strong outlines of other things cannot outvote many of its
 * own. */
static const float largest_loss = 0.06f;

typedef struct {
    const RvSegments *segments;
    const RvFootage *footage;
    RvShift *best, *tried;
    float *least, *losses;
} Search;

/* Each segment keeps its tried shift if that does better. Its neighbours' pixels along the outline count too.
 */
static void try_shifts(const Search *search)
{
    static const int around[][2] = {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const RvSegments *segments = search->segments;
    memset(search->losses, 0, segments->count * sizeof(float));
    for (int y = 0; y < segments->height; y++) {
        for (int x = 0; x < segments->width; x++) {
            const int own = rv_segments_label(segments, x, y);
            for (gsize i = 0; i < G_N_ELEMENTS(around); i++) {
                const int label = rv_segments_label(segments, x + around[i][0], y + around[i][1]);
                if (i == 0 || label != own)
                    search->losses[label] +=
                        rv_min(rv_footage_loss(search->footage, x, y, search->tried[label]), largest_loss);
            }
        }
    }
    for (int label = 0; label < segments->count; label++) {
        if (search->losses[label] < search->least[label]) {
            search->least[label] = search->losses[label];
            search->best[label] = search->tried[label];
        }
    }
}

/* The flow at the pixel that comes after that @share of each segment's. */
static void try_flow(const Search *search, float share)
{
    const RvSegments *segments = search->segments;
    g_autofree int *passed = g_new0(int, segments->count);
    for (int y = 0; y < segments->height; y++) {
        for (int x = 0; x < segments->width; x++) {
            const int label = rv_segments_label(segments, x, y);
            if (passed[label]++ == (int)(share * segments->segments[label].area))
                search->tried[label] = rv_footage_flow(search->footage, x, y);
        }
    }
    try_shifts(search);
}

static void try_step(const Search *search, float x, float y)
{
    for (int label = 0; label < search->segments->count; label++)
        search->tried[label] = (RvShift){search->best[label].x + x, search->best[label].y + y};
    try_shifts(search);
}

RvShift *rv_segments_follow(const RvSegments *segments, const RvFootage *footage)
{
    g_autofree RvShift *tried = g_new0(RvShift, segments->count);
    g_autofree float *least = g_new(float, segments->count);
    g_autofree float *losses = g_new(float, segments->count);
    const Search search = {segments, footage, g_new0(RvShift, segments->count), tried, least, losses};
    for (int label = 0; label < segments->count; label++)
        least[label] = INFINITY;
    for (int seed = 0; seed < SEEDS; seed++)
        try_flow(&search, ((float)seed + 0.5f) / SEEDS);
    for (int round = 0; round < REFINEMENTS; round++) {
        const float step = ldexpf(2, -round);
        try_step(&search, -step, 0);
        try_step(&search, step, 0);
        try_step(&search, 0, -step);
        try_step(&search, 0, step);
    }
    return search.best;
}
