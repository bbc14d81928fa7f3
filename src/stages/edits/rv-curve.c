#include "rv-curve.h"

#include "rv-parallel.h"
#include "rv-text-file.h"

enum { TABLE_STEPS = 1024 };

gboolean rv_curve_parse(RvCurve *curve, const char *text, GError **error)
{
    g_autofree char *bare = g_strstrip(g_strdup(text));
    const char *next = *bare ? bare : "0,0 1,1";
    gboolean fits = TRUE;
    for (curve->count = 0; fits && *next; curve->count++) {
        RvPoint *point = curve->points + curve->count;
        fits = curve->count < RV_MOST_CURVE_POINTS && rv_read_number(&next, ",", 0, 1, &point->x) &&
               rv_read_number(&next, " \t", 0, 1, &point->y) &&
               (curve->count == 0 || point->x - point[-1].x > 1e-6f);
    }
    return (fits && curve->count >= 2) ||
           rv_fail(error, RV_ERROR_USAGE,
                   _("A curve is 2 to %d points from left to right, as in “0,0 0.3,0.5 1,1”"),
                   RV_MOST_CURVE_POINTS);
}

char *rv_curve_format(const RvCurve *curve)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < curve->count; i++) {
        rv_append_number(text, i ? " " : "", curve->points[i].x);
        rv_append_number(text, ",", curve->points[i].y);
    }
    return g_string_free(g_str_equal(text->str, "0,0 1,1") ? g_string_truncate(text, 0) : text, FALSE);
}

static float chord(const RvCurve *curve, int index)
{
    const RvPoint *from = curve->points + rv_clamp_index(index, curve->count - 1);
    return (from[1].y - from->y) / (from[1].x - from->x);
}

/* The harmonic mean of the chords either side keeps the cubic monotone (Fritsch and Butland, 1984). */
static float slope(const RvCurve *curve, int index)
{
    const float before = chord(curve, index - 1), after = chord(curve, index);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

float rv_curve_at(const RvCurve *curve, float x)
{
    int i = 0;
    while (i < curve->count - 2 && x > curve->points[i + 1].x)
        i++;
    const RvPoint from = curve->points[i], to = curve->points[i + 1];
    const float width = to.x - from.x, t = rv_clamp((x - from.x) / width, 0, 1);
    return rv_clamp(rv_mix(from.y, to.y, t * t * (3 - 2 * t)) +
                        width * t * (1 - t) * ((1 - t) * slope(curve, i) - t * slope(curve, i + 1)),
                    0, 1);
}

typedef struct {
    float table[TABLE_STEPS + 2];
    RvImage *map;
} Reshaping;

static void reshape_row(const void *job, int y)
{
    const Reshaping *reshaping = job;
    float *row = rv_image_row(reshaping->map, 0, y);
    for (int x = 0; x < reshaping->map->width; x++) {
        const float place = rv_clamp(row[x], 0, 1) * TABLE_STEPS;
        const int step = (int)place;
        row[x] = rv_mix(reshaping->table[step], reshaping->table[step + 1], place - (float)step);
    }
}

void rv_curve_apply(const RvCurve *curve, RvImage *map)
{
    Reshaping reshaping = {.map = map};
    for (int i = 0; i <= TABLE_STEPS; i++)
        reshaping.table[i] = rv_curve_at(curve, (float)i / TABLE_STEPS);
    rv_parallel_rows(map->height, reshape_row, &reshaping);
}
