#include "rv-warp.h"

#include "rv-resample.h"

/* Differences of shift between neighbours, in pixels: part of an edge, and a tear. */
static const float steep_shift = 0.4f, torn_shift = 1;
static const float uncovered = -2, transparent = -1; /* In place of a nearness. */

typedef struct {
    const RvWarp *warp;
    int width;
    float *nearness; /* By source pixel, with edges made sharp. */
    guint8 *joined;  /* Whether a source pixel is on one surface with the next, whatever the step. */
    float *front;    /* By target pixel: the nearness of what is seen there … */
    float *origin;   /* … and its place in the source. */
    float *overhang; /* Where a surface ends: how far past the pixel's centre, positive to the right. */
} Row;

/* Turns the ramp from @first to @last into one step. Left as it is, it would be drawn across the hole. */
static void sharpen_edge(Row *row, const float *nearness, int first, int last)
{
    const int far = nearness[first] < nearness[last] ? first : last, near = first + last - far,
              outward = far > near ? 1 : -1;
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

static void sharpen_edges(Row *row, const guint8 *pixels, const float *nearness)
{
    const float gain = fabsf(row->warp->gain);
    const int widest_edge = 4 + row->width / 100;
    for (int first = 0, last; first < row->width - 1; first = MAX(last, first + 1)) {
        const float sign = copysignf(gain, nearness[first + 1] - nearness[first]);
        last = first;
        while (last < row->width - 1 && (nearness[last + 1] - nearness[last]) * sign > steep_shift)
            last++;
        if (last - first > widest_edge)
            memset(row->joined + first, 1, last - first);
        else if ((nearness[last] - nearness[first]) * sign > torn_shift && pixels[4 * first + 3] &&
                 pixels[4 * last + 3])
            sharpen_edge(row, nearness, first, last);
    }
}

typedef struct {
    float target, origin, nearness;
} End;

static inline void draw_span(Row *row, End from, End to)
{
    const float low = rv_max(rv_min(from.target, to.target), 0),
                high = rv_min(rv_max(from.target, to.target), (float)(row->width - 1));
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

static inline End end_at(const Row *row, const guint8 *pixels, int x)
{
    if (pixels[4 * x + 3] == 0)
        return (End){(float)x, (float)x, transparent};
    return (End){(float)x + row->warp->gain * (row->nearness[x] - row->warp->convergence), (float)x,
                 row->nearness[x]};
}

/* The half pixel between a centre and a tear. */
static inline void draw_rim(Row *row, End end, float side)
{
    const float edge = end.target + side / 2;
    draw_span(row, end, (End){edge, end.origin, end.nearness});
    const float last = side > 0 ? floorf(edge) : ceilf(edge);
    if (last >= 0 && last < (float)row->width && row->front[(int)last] <= end.nearness)
        row->overhang[(int)last] = edge - last + side * 1e-3f;
}

static void draw_surfaces(Row *row, const guint8 *pixels)
{
    End from = end_at(row, pixels, 0);
    draw_rim(row, from, -1);
    for (int x = 1; x < row->width; x++) {
        const End to = end_at(row, pixels, x);
        const gboolean same_kind = (from.nearness == transparent) == (to.nearness == transparent);
        if (same_kind && (row->joined[x - 1] || fabsf(to.target - from.target - 1) <= torn_shift)) {
            draw_span(row, from, to);
        } else {
            draw_rim(row, from, 1);
            draw_rim(row, to, -1);
        }
        from = to;
    }
    draw_rim(row, from, 1);
}

static inline void sample_colour(const guint8 *pixels, int width, float origin, guint8 *out)
{
    const int centre = (int)origin;
    float sum[4] = {0};
    for (int tap = -1; tap <= 2; tap++) {
        const float weight = rv_cubic(origin - (float)(centre + tap));
        const guint8 *pixel = pixels + 4 * rv_clamp_index(centre + tap, width);
        for (int c = 0; c < 4; c++)
            sum[c] += weight * (float)pixel[c];
    }
    for (int c = 0; c < 4; c++)
        out[c] = (guint8)(rv_clamp(sum[c], 0, 255) + 0.5f);
}

/* How many pixels from @start, going @away, lie on one surface. */
static int measure_surface(const Row *row, int start, int away, int most)
{
    int length = 1;
    for (int x = start + away; length < most && x >= 0 && x < row->width; x += away, length++)
        if (row->front[x] == uncovered ||
            fabsf((row->front[x] - row->front[x - away]) * row->warp->gain) > torn_shift)
            break;
    return length;
}

static void fill_hole(const Row *row, int first, int end, guint8 *out)
{
    const gboolean from_left = end == row->width || (first > 0 && row->front[first - 1] <= row->front[end]);
    const int away = from_left ? -1 : 1, size = end - first, rim = from_left ? first - 1 : end;
    const RvFill fill = row->warp->fill;
    const int length = fill == RV_FILL_STRETCH ? 1 : measure_surface(row, rim, away, size + 1);
    float sum[4] = {0}, total = 0;
    for (int i = 0; i < size; i++) {
        const int folded = i % (2 * length), back = folded < length ? folded : 2 * length - 1 - folded;
        const guint8 *mirrored = out + 4 * (rim + away * back);
        /* Deeper into the hole less is known, so the blend averages more of the background. */
        const float weight = 1 / (float)(i + 1);
        total += weight;
        for (int c = 0; c < 4; c++) {
            sum[c] += weight * (float)mirrored[c];
            out[4 * (rim - away * (i + 1)) + c] =
                fill == RV_FILL_BLEND ? (guint8)(sum[c] / total + 0.5f) : mirrored[c];
        }
    }
}

/* A surface's end falls between pixel centres. Shading the two pixels there keeps outlines from being jagged.
 */
static void smooth_outlines(const Row *row, guint8 *out)
{
    for (int x = 1; x < row->width - 1; x++) {
        const int beyond = row->overhang[x] > 0 ? x + 1 : x - 1;
        if (row->overhang[x] == 0 || row->front[beyond] >= row->front[x] || row->front[x] == transparent)
            continue;
        const float reach = fabsf(row->overhang[x]);
        for (int c = 0; c < 4; c++) {
            const float inside = out[4 * x + c], outside = out[4 * beyond + c];
            out[4 * x + c] = (guint8)(rv_mix(outside, inside, 0.5f + reach / 2) + 0.5f);
            out[4 * beyond + c] = (guint8)(rv_mix(outside, inside, reach / 2) + 0.5f);
        }
    }
}

RV_VECTORISED static void paint(const Row *row, const guint8 *pixels, guint8 *out, float *holes)
{
    for (int x = 0; x < row->width; x++)
        sample_colour(pixels, row->width, row->front[x] == uncovered ? (float)x : row->origin[x],
                      out + 4 * x);
    for (int first = 0, end; first < row->width; first = end + 1) {
        for (end = first; end < row->width && row->front[end] == uncovered; end++)
            if (holes)
                holes[end] = 1;
        if (end > first && end - first < row->width)
            fill_hole(row, first, end, out);
    }
    smooth_outlines(row, out);
}

void rv_warp_row(const RvWarp *warp, const guint8 *pixels, const float *nearness, int width, guint8 *out,
                 float *holes)
{
    if (warp->gain == 0) {
        memcpy(out, pixels, (gsize)width * 4);
        return;
    }
    g_autofree float *floats = g_new0(float, 4 * (gsize)width);
    g_autofree guint8 *joined = g_new0(guint8, width);
    Row row = {warp, width, floats, joined, floats + width, floats + 2 * width, floats + 3 * width};
    memcpy(row.nearness, nearness, width * sizeof *nearness);
    for (int x = 0; x < width; x++)
        row.front[x] = uncovered;
    sharpen_edges(&row, pixels, nearness);
    draw_surfaces(&row, pixels);
    paint(&row, pixels, out, holes);
}
