#include "rv-hairs.h"

#include "rv-filters.h"
#include "rv-morphology.h"
#include "rv-plate.h"

/* A line is thin up to twice this many pixels. Texture is judged by blocks. */
enum { RADIUS = 2, BLOCK = 8 };
/* In pixels: the rim of an outline, the widest gap in a line, and the least of one. */
enum { RIM = 2, GAP = 2, FEWEST_PIXELS = 6 };

/* By how much a pixel stands out as a line, and how sharply the picture bends without its light or its dark
 * lines. */
enum { STRENGTH, BENDS, N_MEASURES = BENDS + 2 };

/* Lines are sought in the brightness, and from blue to red: a ginger hair may be as bright as the sky. */
static const RvRgba axes[] = {{0.3f, 0.5f, 0.2f}, {0.2f, 0, -0.2f}};

/* @without is the opening or the closing of @grey. */
static void add_measures(const RvImage *grey, const RvImage *without, int bends, RvImage *measures)
{
    g_autoptr(RvImage) gradient = rv_gradient(without, 0);
    g_autoptr(RvImage) slope = rv_magnitude(gradient);
    rv_image_replace(&slope, rv_dilate_square(slope, 1));
    g_autoptr(RvImage) smooth = rv_gaussian(without, 1.5f);
    for (gsize i = 0; i < rv_image_area(grey); i++) {
        /* The flank of a round thing stands out too, but lies on a slope. */
        measures->data[i] =
            rv_max(measures->data[i], fabsf(without->data[i] - grey->data[i]) - slope->data[i]);
        float *bend = &rv_image_plane(measures, bends)[i];
        *bend = rv_max(*bend, fabsf(without->data[i] - smooth->data[i]));
    }
}

static void measure_along(const RvPicture *picture, RvRgba axis, RvImage *measures)
{
    g_autoptr(RvImage) grey = rv_image_new_unset(picture->width, picture->height, 1);
    for (int y = 0; y < grey->height; y++)
        for (int x = 0; x < grey->width; x++)
            rv_image_row(grey, 0, y)[x] = rv_rgb_dot(rv_encoded_at(picture, x, y), axis);
    for (int is_closing = 0; is_closing < 2; is_closing++) {
        const int radius = is_closing ? RADIUS : -RADIUS;
        g_autoptr(RvImage) without = rv_dilate_square(grey, radius);
        rv_image_replace(&without, rv_dilate_square(without, -radius));
        add_measures(grey, without, BENDS + is_closing, measures);
    }
}

static RvImage *measure_lines(const RvPicture *picture)
{
    RvImage *measures = rv_image_new(picture->width, picture->height, N_MEASURES);
    for (gsize i = 0; i < G_N_ELEMENTS(axes); i++)
        measure_along(picture, axes[i], measures);
    return measures;
}

/* By block: the least strength of a hair. It is judged away from the outlines, and is infinite before a
 * background with sharp edges, which has lines of its own. */
static RvImage *find_thresholds(const RvImage *measures, const RvImage *distances)
{
    const float level = 1 / RV_LEVELS;
    g_autoptr(RvImage) sums = rv_image_new((measures->width + BLOCK - 1) / BLOCK,
                                           (measures->height + BLOCK - 1) / BLOCK, N_MEASURES + 1);
    for (int y = 0; y < measures->height; y++) {
        for (int x = 0; x < measures->width; x++) {
            const float weight = rv_smoothstep(2 * RIM, 2 * BLOCK, rv_image_row(distances, 0, y)[x]);
            if (weight == 0)
                continue;
            /* In a geometric mean, a few hairs count little. */
            rv_image_row(sums, STRENGTH, y / BLOCK)[x / BLOCK] +=
                weight * logf(rv_image_row(measures, STRENGTH, y)[x] + level);
            for (int c = BENDS; c < N_MEASURES; c++)
                rv_image_row(sums, c, y / BLOCK)[x / BLOCK] += weight * rv_image_row(measures, c, y)[x];
            rv_image_row(sums, N_MEASURES, y / BLOCK)[x / BLOCK] += weight;
        }
    }
    rv_image_replace(&sums, rv_gaussian(sums, 2.5f));
    RvImage *thresholds = rv_image_new_like(sums, 1);
    for (gsize i = 0; i < rv_image_area(sums); i++) {
        const float total = rv_image_plane(sums, N_MEASURES)[i];
        const float bends = rv_min(rv_image_plane(sums, BENDS)[i], rv_image_plane(sums, BENDS + 1)[i]);
        const gboolean is_plain = total > 1 && bends < 0.9f * level * total;
        thresholds->data[i] = is_plain ? 2 * level + 4 * (expf(sums->data[i] / total) - level) : INFINITY;
    }
    return thresholds;
}

/* At the outline itself, all would be joined by its rim. */
static guint8 *mark_lines(const RvPicture *picture, const RvImage *distances)
{
    g_autoptr(RvImage) strength = measure_lines(picture);
    g_autoptr(RvImage) thresholds = find_thresholds(strength, distances);
    guint8 *marks = g_malloc0(rv_image_area(strength));
    for (int y = 0; y < strength->height; y++) {
        for (int x = 0; x < strength->width; x++) {
            const gsize i = (gsize)y * strength->width + x;

            if (distances->data[i] > RIM &&
                strength->data[i] > rv_image_row(thresholds, 0, y / BLOCK)[x / BLOCK])
                marks[i] = RV_LOOSE_LINE;
        }
    }
    return marks;
}

/* Lists all pixels of the line that has the one in @line. */
static void follow_line(guint8 *marks, int width, int height, GArray *line)
{
    for (guint i = 0; i < line->len; i++) {
        const int from_x = g_array_index(line, int, i) % width, from_y = g_array_index(line, int, i) / width;
        for (int y = MAX(from_y - GAP, 0); y <= MIN(from_y + GAP, height - 1); y++) {
            for (int x = MAX(from_x - GAP, 0); x <= MIN(from_x + GAP, width - 1); x++) {
                const int place = y * width + x;
                if (marks[place] == RV_LOOSE_LINE) {
                    marks[place] = RV_PASSING_LINE;
                    g_array_append_val(line, place);
                }
            }
        }
    }
}

/* One long hair does not make a whole tuft the background's. */
static gboolean is_hair(const GArray *line, const RvImage *distances, float longest)
{
    float farthest = 0, sum = 0;
    for (guint i = 0; i < line->len; i++) {
        const float distance = distances->data[g_array_index(line, int, i)];
        farthest = rv_max(farthest, distance);
        sum += distance;
    }
    return line->len >= FEWEST_PIXELS &&
           (farthest < longest - 2 * GAP || sum < 0.3f * longest * (float)line->len);
}

guint8 *rv_find_hairs(const RvPicture *picture, const RvImage *distances, float root, float longest)
{
    const int area = (int)rv_image_area(distances);
    guint8 *marks = mark_lines(picture, distances);
    g_autoptr(GArray) line = g_array_new(FALSE, FALSE, sizeof(int));
    for (int start = 0; start < area; start++) {
        if (marks[start] != RV_LOOSE_LINE || distances->data[start] > root)
            continue;
        marks[start] = RV_PASSING_LINE;
        g_array_append_val(g_array_set_size(line, 0), start);
        follow_line(marks, distances->width, distances->height, line);
        guint8 mark = RV_PASSING_LINE;
        if (is_hair(line, distances, longest))
            mark = RV_HAIR;
        else if (line->len < FEWEST_PIXELS)
            mark = RV_NO_LINE;
        for (guint i = 0; i < line->len; i++)
            marks[g_array_index(line, int, i)] = mark;
    }

    return marks;
}
