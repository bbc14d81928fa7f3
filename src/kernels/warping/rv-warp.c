#include "rv-warp.h"

/* Differences of shift between neighbours, in pixels: part of an edge, and a tear. */
static const float steep_shift = 0.4f, torn_shift = 1;
static const float uncovered = -2, transparent = -1; /* In place of a nearness. */

struct RvWarper {
    const RvWarp *warp;
    int width;
    gboolean is_opaque;
    float *nearness; /* By source pixel, with edges made sharp. */
    guint8 *joined;  /* Whether a source pixel is on one surface with the next, whatever the step. */
    float *front;    /* By target pixel: the nearness of what is seen there … */
    float *origin;   /* … and its place in the source. */
    float *overhang; /* Where a surface ends: how far past the pixel's centre, positive to the right. */
    guint8 *flags;   /* Scratch: marks the few pixels that need care, for memchr() to find. */
    int *starts;     /* By source pixel: the first target pixel that it reaches, */
    float *pairs;    /* and the nearness there and at the next. */
    float *seen;     /* By target pixel: the nearness of one run of those. */
};

RvWarper *rv_warper_new(int width)
{
    RvWarper *warper = g_new(RvWarper, 1);
    *warper = (RvWarper){.nearness = g_new(float, width),
                         .joined = g_new(guint8, width),
                         .front = g_new(float, width),
                         .origin = g_new(float, width),
                         .overhang = g_new(float, width),
                         .flags = g_new0(guint8, width),
                         .starts = g_new(int, width),
                         .pairs = g_new(float, (gsize)2 * width),
                         .seen = g_new(float, width + 2)};
    return warper;
}

void rv_warper_free(RvWarper *warper)
{
    g_free(warper->nearness);
    g_free(warper->joined);
    g_free(warper->front);
    g_free(warper->origin);
    g_free(warper->overhang);
    g_free(warper->flags);
    g_free(warper->starts);
    g_free(warper->pairs);
    g_free(warper->seen);
    g_free(warper);
}

/* The first flagged pixel from @x on, or the width. */
static inline int next_flag(const RvWarper *row, int x)
{
    const guint8 *found = x < row->width ? memchr(row->flags + x, 1, row->width - x) : NULL;
    return found ? (int)(found - row->flags) : row->width;
}

/* Turns the ramp from @first to @last into one step. Left as it is, it would be drawn across the hole. */
static void sharpen_edge(RvWarper *row, const float *nearness, int first, int last)
{
    const int far = nearness[first] < nearness[last] ? first : last;
    const int near = first + last - far;
    const int outward = far > near ? 1 : -1;
    const float threshold = rv_mix(nearness[far], nearness[near], 0.35f);
    int x = near;
    for (; nearness[x] > threshold; x += outward)
        row->nearness[x] = rv_max(row->nearness[x], nearness[near]);
    for (int rest = x; rest != far; rest += outward)
        if (row->nearness[rest] == nearness[rest])
            row->nearness[rest] = nearness[far];
    for (int i = 0; i < row->warp->margin && x >= 0 && x < row->width; i++, x += outward)
        row->nearness[x] = rv_max(row->nearness[x], nearness[near]);
}

RV_VECTORISED static void sharpen_edges(RvWarper *row, const RvRgba *pixels, const float *nearness)
{
    const float gain = fabsf(row->warp->gain);
    const int widest_edge = 4 + row->width / 100, end = row->width - 1;
    guint8 *flags = row->flags;
#pragma omp simd
    for (int x = 0; x < end; x++)
        flags[x] = fabsf(nearness[x + 1] - nearness[x]) * gain > steep_shift;
    flags[end] = 0;
    for (int first = next_flag(row, 0), last; first < end; first = next_flag(row, MAX(last, first + 1))) {
        const float sign = copysignf(gain, nearness[first + 1] - nearness[first]);
        last = first;
        while (last < row->width - 1 && (nearness[last + 1] - nearness[last]) * sign > steep_shift)
            last++;
        if (last - first > widest_edge)
            memset(row->joined + first, 1, last - first);
        else if ((nearness[last] - nearness[first]) * sign > torn_shift && pixels[first][3] > 0 &&
                 pixels[last][3] > 0)
            sharpen_edge(row, nearness, first, last);
    }
}

/* What folds over is hidden, and is not drawn. */
static inline void join_small_steps(const RvWarper *row)
{
    const float *nearness = row->nearness, greatest = row->warp->greatest_stretch, gain = row->warp->gain;
    const int end = row->width - 1;
    guint8 *joined = row->joined;
#pragma omp simd
    for (int x = 0; x < end; x++) {
        const float rise = nearness[x + 1] - nearness[x];
        joined[x] = (fabsf(rise) < greatest) & (gain * rise > 0);
    }
}

typedef struct {
    float target, origin, nearness;
} End;

static inline void draw_span(RvWarper *row, End from, End to)
{
    const float low = rv_max(rv_min(from.target, to.target), 0);
    const float high = rv_min(rv_max(from.target, to.target), (float)(row->width - 1));
    for (int x = (int)low + ((float)(int)low < low); (float)x <= high; x++) {
        const float share =
            to.target != from.target ? ((float)x - from.target) / (to.target - from.target) : 0;
        const float nearness = rv_mix(from.nearness, to.nearness, share);
        if (nearness > row->front[x]) {
            row->front[x] = nearness;
            row->origin[x] = rv_mix(from.origin, to.origin, share);
        }
    }
}

static inline End end_at(const RvWarper *row, const RvRgba *pixels, int x)
{
    if (pixels[x][3] <= 0)
        return (End){(float)x, (float)x, transparent};
    return (End){(float)x + row->warp->gain * (row->nearness[x] - row->warp->convergence), (float)x,
                 row->nearness[x]};
}

/* The half pixel between a centre and a tear. */
static inline void draw_rim(RvWarper *row, End end, float side)
{
    const float edge = end.target + side / 2;
    draw_span(row, end, (End){edge, end.origin, end.nearness});
    const float last = side > 0 ? floorf(edge) : ceilf(edge);
    if (last >= 0 && last < (float)row->width && row->front[(int)last] <= end.nearness)
        row->overhang[(int)last] = edge - last + side * 1e-3f;
}

/* For each step between neighbours, the first target pixel that it reaches, and the nearness there and at the
 * next. A step is flagged unless it goes forward by at most two pixels. */
static inline void measure_steps(RvWarper *row, const RvRgba *pixels)
{
    const float *nearness = row->nearness, gain = row->warp->gain, convergence = row->warp->convergence;
    const float *alpha = (const float *)pixels + 3;
    const int end = row->width - 1;
    float *pairs = row->pairs;
    int *starts = row->starts;
    guint8 *flags = row->flags;
#pragma omp simd
    for (int x = 0; x < end; x++) {
        const float target = (float)x + gain * (nearness[x] - convergence);
        const float rise = nearness[x + 1] - nearness[x];
        const float length = 1 + gain * rise;
        const float start = ceilf(target), slope = rise / rv_max(length, 0.1f);
        starts[x] = (int)start;
        pairs[2 * x] = nearness[x] + (start - target) * slope;
        pairs[2 * x + 1] = nearness[x] + (start + 1 - target) * slope;
        flags[x] = (length < 0.1f) | (length > 1.99f) | (start < 0) | (start >= (float)end);
    }
    if (!row->is_opaque)
        for (int x = 0; x < end; x++)
            flags[x] |= (alpha[4 * x] <= 0) | (alpha[4 * x + 4] <= 0);
    flags[end] = 1;
}

/* The unflagged steps from @first up to @end. Each writes two pixels, and the next overwrites what is its
 * own. */
static inline void draw_run(RvWarper *row, int first, int end)
{
    float *seen = row->seen, *front = row->front, *origin = row->origin;
    const float gain = row->warp->gain, convergence = row->warp->convergence;
    const float *pairs = row->pairs;
    const int *starts = row->starts;
#pragma GCC unroll 4
    for (int x = first; x < end; x++)
        memcpy(seen + starts[x], pairs + 2 * x, 2 * sizeof(float));
    const int last =
        MIN((int)floorf((float)end + gain * (row->nearness[end] - convergence)), starts[end - 1] + 1);
#pragma omp simd
    for (int x = starts[first]; x <= last; x++) {
        const float was = origin[x], now = (float)x - gain * (seen[x] - convergence);
        origin[x] = seen[x] > front[x] ? now : was;
        front[x] = rv_max(seen[x], front[x]);
    }
}

RV_VECTORISED static void draw_surfaces(RvWarper *row, const RvRgba *pixels)
{
    measure_steps(row, pixels);
    draw_rim(row, end_at(row, pixels, 0), -1);
    for (int first = 0, x; first < row->width; first = x + 1) {
        x = row->flags[first] ? first : next_flag(row, first);
        if (x > first)
            draw_run(row, first, x);
        const End from = end_at(row, pixels, x), to = end_at(row, pixels, MIN(x + 1, row->width - 1));
        const gboolean same_kind = (from.nearness == transparent) == (to.nearness == transparent);
        if (x + 1 < row->width && same_kind &&
            (row->joined[x] || fabsf(to.target - from.target - 1) <= torn_shift)) {
            draw_span(row, from, to);
        } else {
            draw_rim(row, from, 1);
            if (x + 1 < row->width)
                draw_rim(row, to, -1);
        }
    }
}

/* How many pixels from @start, going @away, lie on one surface. */
static int measure_surface(const RvWarper *row, int start, int away, int most)
{
    int length = 1;
    for (int x = start + away; length < most && x >= 0 && x < row->width; x += away, length++)
        if (row->front[x] == uncovered ||
            fabsf((row->front[x] - row->front[x - away]) * row->warp->gain) > torn_shift)
            break;
    return length;
}

static void fill_hole(const RvWarper *row, int first, int end, RvRgba *out)
{
    const gboolean from_left = end == row->width || (first > 0 && row->front[first - 1] <= row->front[end]);
    const int away = from_left ? -1 : 1;
    const int size = end - first;
    const int rim = from_left ? first - 1 : end;
    const RvFill fill = row->warp->fill;
    const int length = fill == RV_FILL_STRETCH ? 1 : measure_surface(row, rim, away, size + 1);
    RvRgba sum = {0};
    float total = 0;
    for (int i = 0; i < size; i++) {
        const int folded = i % (2 * length), back = folded < length ? folded : 2 * length - 1 - folded;
        const RvRgba mirrored = out[rim + away * back];
        /* Deeper into the hole less is known, so the blend averages more of the background. */
        const float weight = 1 / (float)(i + 1);
        total += weight;
        sum += weight * mirrored;
        out[rim - away * (i + 1)] = fill == RV_FILL_BLEND ? sum / total : mirrored;
        row->origin[rim - away * (i + 1)] = row->origin[rim];
    }
}

/* A surface's end falls between pixel centres. Shading the two pixels there keeps outlines from being jagged.
 */
static inline void smooth_outlines(const RvWarper *row, RvRgba *out)
{
    const int width = row->width;
    const float *overhang = row->overhang;
    guint8 *flags = row->flags;
#pragma omp simd
    for (int x = 0; x < width; x++)
        flags[x] = overhang[x] != 0;
    for (int x = next_flag(row, 1); x < width - 1; x = next_flag(row, x + 1)) {
        const int beyond = row->overhang[x] > 0 ? x + 1 : x - 1;
        if (row->front[beyond] >= row->front[x] || row->front[x] == transparent)
            continue;
        const float reach = fabsf(row->overhang[x]);
        const RvRgba outside = out[beyond], step = out[x] - outside;
        out[x] = outside + (0.5f + reach / 2) * step;
        out[beyond] = outside + reach / 2 * step;
    }
}

RV_VECTORISED static void paint(const RvWarper *row, const RvSourceRow *source, RvRgba *out, float *holes)
{
    const int width = row->width;
    const float *front = row->front;
    guint8 *flags = row->flags;
    rv_sample_row(source->pixels, width, row->origin, width, source->is_linear, out);
#pragma omp simd
    for (int x = 0; x < width; x++)
        flags[x] = front[x] == uncovered;
    for (int first = next_flag(row, 0), end; first < width; first = next_flag(row, end)) {
        for (end = first; end < row->width && row->front[end] == uncovered; end++)
            if (holes)
                holes[end] = 1;
        if (end > first && end - first < row->width)
            fill_hole(row, first, end, out);
    }
    smooth_outlines(row, out);
}

RV_VECTORISED void rv_warp_row(RvWarper *warper, const RvWarp *warp, const RvSourceRow *source,
                               const RvViewRow *view)
{
    const int width = source->width;
    const float *nearness = source->nearness;
    if (warp->gain == 0) {
        memcpy(view->pixels, source->pixels, width * sizeof(RvRgba));
        for (int x = 0; view->origins && x < width; x++)
            view->origins[x] = (float)x;
        return;
    }
    warper->warp = warp;
    warper->width = width;
    warper->is_opaque = source->is_opaque;
    memcpy(warper->nearness, nearness, width * sizeof *nearness);
    memset(warper->joined, 0, width);
    memset(warper->overhang, 0, width * sizeof(float));
    float *front = warper->front, *origin = warper->origin;
#pragma omp simd
    for (int x = 0; x < width; x++) {
        front[x] = uncovered;
        origin[x] = (float)x;
    }
    if (warp->greatest_stretch > 0)
        join_small_steps(warper);
    else
        sharpen_edges(warper, source->pixels, nearness);
    draw_surfaces(warper, source->pixels);
    paint(warper, source, view->pixels, view->holes);
    if (view->nearness)
        memcpy(view->nearness, front, width * sizeof(float));
    if (view->origins)
        memcpy(view->origins, origin, width * sizeof(float));
}
