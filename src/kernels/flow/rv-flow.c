#include "rv-flow.h"

#include "rv-filters.h"
#include "rv-flow-refine.h"
#include "rv-parallel.h"
#include "rv-resample.h"
#include "rv-timings.h"

enum { PATCH = 8, STRIDE = 4, AREA = PATCH * PATCH, MARGIN = PATCH + 2, SMALLEST_SIDE = 12 };

typedef struct {
    const RvImage *from, *slope, *to; /* Padded by MARGIN. */
    int width, height, iterations;
    const RvImage *guess;   /* Dense, from the coarser level. */
    const RvImage *earlier; /* The patches' motion after the pass before, or NULL. */
    RvImage *patches;       /* Each patch's motion. */
    RvImage *dense;
} Level;

typedef struct {
    float x, y;
} Motion;

typedef struct {
    int left, top;
    float values[AREA], across[AREA], down[AREA]; /* The slopes have their means taken out. */
    float xx, xy, yy;
} Patch;

static int count_patches(int length)
{
    return (MAX(length - PATCH, 0) + STRIDE - 1) / STRIDE + 1;
}

static inline void read_block(const RvImage *padded, int channel, int left, int top, float *block)
{
    for (int y = 0; y < PATCH; y++)
        memcpy(block + y * PATCH, rv_image_row(padded, channel, top + MARGIN + y) + left + MARGIN,
               PATCH * sizeof *block);
}

static inline float block_dot(const float *a, const float *b)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < AREA; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Comparing patches without their means makes the search blind to changes of exposure. */
static inline void remove_mean(float *block)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < AREA; i++)
        sum += block[i];
    for (int i = 0; i < AREA; i++)
        block[i] -= sum / AREA;
}

static inline void read_patch(const Level *level, int column, int row, Patch *patch)
{
    /* Damping keeps a patch on a straight edge from sliding along it. */
    const float damping = 2e-4f;
    patch->left = column * STRIDE;
    patch->top = row * STRIDE;
    read_block(level->from, 0, patch->left, patch->top, patch->values);
    read_block(level->slope, 0, patch->left, patch->top, patch->across);
    read_block(level->slope, 1, patch->left, patch->top, patch->down);
    remove_mean(patch->across);
    remove_mean(patch->down);
    patch->xx = block_dot(patch->across, patch->across) + damping;
    patch->xy = block_dot(patch->across, patch->down);
    patch->yy = block_dot(patch->down, patch->down) + damping;
}

/* What is left of the patch after moving it; returns the sum of its squares. */
static inline float find_residual(const Level *level, const Patch *patch, Motion motion, float *residual)
{
    const float x = rv_clamp((float)patch->left + motion.x, -PATCH, (float)level->width) + MARGIN;
    const float y = rv_clamp((float)patch->top + motion.y, -PATCH, (float)level->height) + MARGIN;
    const float across = x - (float)(int)x, down = y - (float)(int)y;
    for (int j = 0; j < PATCH; j++) {
        const float *upper = rv_image_row(level->to, 0, (int)y + j) + (int)x;
        const float *lower = upper + level->to->width;
#pragma omp simd
        for (int i = 0; i < PATCH; i++)
            residual[j * PATCH + i] =
                rv_mix(rv_mix(upper[i], upper[i + 1], across), rv_mix(lower[i], lower[i + 1], across), down) -
                patch->values[j * PATCH + i];
    }
    remove_mean(residual);
    return block_dot(residual, residual);
}

static inline Motion descend(const Level *level, const Patch *patch, Motion start)
{
    const float determinant = patch->xx * patch->yy - patch->xy * patch->xy;
    Motion best = start, motion = start;
    float least = INFINITY, residual[AREA];
    for (int i = 0; i <= level->iterations; i++) {
        const float cost = find_residual(level, patch, motion, residual);
        if (!(cost < least) || rv_square(motion.x - start.x) + rv_square(motion.y - start.y) > AREA)
            break;
        least = cost;
        best = motion;
        const float bx = block_dot(patch->across, residual), by = block_dot(patch->down, residual);
        motion.x -= (patch->yy * bx - patch->xy * by) / determinant;
        motion.y -= (patch->xx * by - patch->xy * bx) / determinant;
        if (rv_square(motion.x - best.x) + rv_square(motion.y - best.y) < 1e-4f)
            return motion;
    }
    return best;
}

static inline Motion motion_at(const RvImage *flow, int x, int y)
{
    return (Motion){rv_image_at(flow, 0, x, y), rv_image_at(flow, 1, x, y)};
}

/* A patch starts from the best of its own guess and its neighbours' answers. Rows hear of each other only
 * through the pass before, so that they can run in any order. */
RV_VECTORISED static void search_row(const void *job, int row)
{
    const Level *level = job;
    const int columns = level->patches->width, step = level->earlier ? -1 : 1;
    for (int column = step > 0 ? 0 : columns - 1, done = 0; done < columns; column += step, done++) {
        Patch patch;
        read_patch(level, column, row, &patch);
        Motion starts[4];
        for (int i = 0; i < 3; i++) {
            const int away = i == 2 ? -1 : i;
            starts[i] = level->earlier ? motion_at(level->earlier, column, row + away)
                                       : motion_at(level->guess, patch.left + PATCH / 2,
                                                   patch.top + PATCH / 2 + away * PATCH);
        }
        starts[3] = done > 0 ? motion_at(level->patches, column - step, row) : starts[0];

        float residual[AREA], least = INFINITY;
        Motion start = starts[0];
        for (int i = 0; i < 4; i++) {
            if (i > 0 && fabsf(starts[i].x - start.x) + fabsf(starts[i].y - start.y) < 0.25f)
                continue;
            const float cost = find_residual(level, &patch, starts[i], residual);
            if (cost < 0.95f * least) {
                least = cost;
                start = starts[i];
            }
        }
        const Motion motion = descend(level, &patch, start);
        rv_image_row(level->patches, 0, row)[column] = motion.x;
        rv_image_row(level->patches, 1, row)[column] = motion.y;
    }
}

/* Each pixel averages the patches that cover it, by how well they explain it. A job is STRIDE rows. */
RV_VECTORISED static void densify_band(const void *job, int band)
{
    const Level *level = job;
    g_autoptr(RvImage) sums = rv_image_new(level->patches->width * STRIDE + PATCH, STRIDE, 3);
    for (int row = MAX(band - 1, 0); row <= MIN(band, level->patches->height - 1); row++) {
        for (int column = 0; column < level->patches->width; column++) {
            Patch patch = {.left = column * STRIDE, .top = row * STRIDE};
            const Motion motion = motion_at(level->patches, column, row);
            float residual[AREA];
            read_block(level->from, 0, patch.left, patch.top, patch.values);
            const float misfit = 0.5f * sqrtf(find_residual(level, &patch, motion, residual) / AREA);
            for (int y = 0; y < STRIDE; y++) {
                float *u = rv_image_row(sums, 0, y) + patch.left, *v = rv_image_row(sums, 1, y) + patch.left;
                float *total = rv_image_row(sums, 2, y) + patch.left;
#pragma omp simd
                for (int x = 0; x < PATCH; x++) {
                    const float weight =
                        1 / rv_square(fabsf(residual[((band - row) * STRIDE + y) * PATCH + x]) + misfit +
                                      1 / RV_LEVELS);
                    u[x] += weight * motion.x;
                    v[x] += weight * motion.y;
                    total[x] += weight;
                }
            }
        }
    }
    for (int y = 0; y < STRIDE && band * STRIDE + y < level->height; y++)
        for (int c = 0; c < 2; c++)
            for (int x = 0; x < level->width; x++)
                rv_image_row(level->dense, c, band * STRIDE + y)[x] =
                    rv_image_row(sums, c, y)[x] / rv_image_row(sums, 2, y)[x];
}

static RvImage *search(const RvImage *from, const RvImage *to, const RvImage *guess, int iterations)
{
    g_autoptr(RvImage) padded_from = rv_pad(from, MARGIN, 0);
    g_autoptr(RvImage) padded_to = rv_pad(to, MARGIN, 0);
    g_autoptr(RvImage) slope = rv_gradient(padded_from, 0);
    g_autoptr(RvImage) first = rv_image_new(count_patches(from->width), count_patches(from->height), 2);
    g_autoptr(RvImage) second = rv_image_new_like(first, 2);
    Level level = {.from = padded_from,
                   .slope = slope,
                   .to = padded_to,
                   .width = from->width,
                   .height = from->height,
                   .iterations = iterations,
                   .guess = guess,
                   .earlier = NULL,
                   .patches = first,
                   .dense = rv_image_new_like(from, 2)};
    rv_parallel_rows(first->height, search_row, &level);
    level.earlier = first;
    level.patches = second;
    rv_parallel_rows(first->height, search_row, &level);
    rv_parallel_rows((from->height + STRIDE - 1) / STRIDE, densify_band, &level);
    return level.dense;
}

static RvImage *enlarge(const RvImage *flow, const RvImage *size)
{
    RvImage *large = rv_image_resize_like(flow, size);
    const float factors[] = {(float)size->width / (float)flow->width,
                             (float)size->height / (float)flow->height};
    for (int c = 0; c < 2; c++)
        rv_image_rescale(&(RvImage){size->width, size->height, 1, rv_image_plane(large, c)}, factors[c], 0);
    return large;
}

RvPyramid rv_pyramid_new(const RvImage *luminance)
{
    RvPyramid pyramid = {.count = 1, .levels = {rv_image_ref(luminance)}};
    for (; pyramid.count < RV_MOST_LEVELS; pyramid.count++) {
        const RvImage *last = pyramid.levels[pyramid.count - 1];
        const int width = (last->width + 1) / 2, height = (last->height + 1) / 2;
        if (MIN(width, height) < SMALLEST_SIDE)
            break;
        pyramid.levels[pyramid.count] = rv_image_resize(last, width, height, RV_FILTER_LINEAR);
    }
    return pyramid;
}

void rv_pyramid_clear(RvPyramid *pyramid)
{
    for (int level = 0; level < RV_MOST_LEVELS; level++)
        g_clear_pointer(&pyramid->levels[level], rv_image_unref);
}

const RvImage *rv_pyramid_level(const RvPyramid *pyramid, double pixels)
{
    int level = pyramid->count - 1;
    while (level > 0 && (double)rv_image_area(pyramid->levels[level]) < pixels)
        level--;
    return pyramid->levels[level];
}

RvImage *rv_pyramid_flow(const RvPyramid *from, const RvPyramid *to, const RvFlowOptions *options)
{
    rv_timings_count("(flows)");
    const int coarsest = from->count - 1;
    RvImage *flow = NULL;
    for (int level = coarsest; level >= MIN(options->finest_level, coarsest); level--) {
        const RvImage *here = from->levels[level], *there = to->levels[level];
        g_assert(here && there);
        g_autoptr(RvImage) guess = flow ? enlarge(flow, here) : rv_image_new_like(here, 2);
        rv_image_replace(&flow, search(here, there, guess, options->iterations));
        if (options->smoothness > 0)
            rv_flow_refine(flow, here, there, options->smoothness);
    }
    return flow;
}

RvImage *rv_flow(const RvImage *from, const RvImage *to, const RvFlowOptions *options)
{
    g_auto(RvPyramid) here = rv_pyramid_new(from);
    g_auto(RvPyramid) there = rv_pyramid_new(to);
    g_autoptr(RvImage) flow = rv_pyramid_flow(&here, &there, options);
    return enlarge(flow, from);
}
