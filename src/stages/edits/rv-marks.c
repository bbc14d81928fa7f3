#include "rv-marks.h"

typedef float (*Change)(const RvMark *mark, float value, float level, float mask);

static void change_under(const RvMark *mark, RvImage *map, Change change, float level)
{
    for (int y = 0; y < mark->box.height; y++) {
        float *row = rv_image_row(map, 0, mark->box.y + y) + mark->box.x;
        const float *mask = rv_image_row(mark->mask, 0, y);
        for (int x = 0; x < mark->box.width; x++)
            if (mask[x] > 0)
                row[x] = change(mark, row[x], level, mask[x]);
    }
}

/* A full stroke lifts even a silent cue over a sure one. */
static float reweigh(const RvMark *mark, float weight, float level G_GNUC_UNUSED, float mask)
{
    const float decades = mark->tool == RV_TOOL_TRUST ? 7 : -7;
    return rv_clamp(weight * powf(10, decades * mark->amount * mask), 1e-25f, 1e25f);
}

static float paint(const RvMark *mark, float nearness, float level, float mask)
{
    if (mark->tool == RV_TOOL_SET)
        return rv_mix(nearness, mark->amount, mask);
    if (mark->tool == RV_TOOL_FLATTEN)
        return rv_mix(nearness, level, mask * mark->amount);
    return rv_clamp(nearness + (mark->tool == RV_TOOL_NEARER ? mask : -mask) * mark->amount, 0, 1);
}

static float add_cover(const RvMark *mark G_GNUC_UNUSED, float cover, float level G_GNUC_UNUSED, float mask)
{
    return rv_mix(cover, 1, mask);
}

static float mean_under(const RvMark *mark, const RvImage *map)
{
    double sum = 0, total = 1e-20;
    for (int y = 0; y < mark->box.height; y++) {
        for (int x = 0; x < mark->box.width; x++) {
            sum += rv_image_row(mark->mask, 0, y)[x] * rv_image_row(map, 0, mark->box.y + y)[mark->box.x + x];
            total += rv_image_row(mark->mask, 0, y)[x];
        }
    }
    return (float)(sum / total);
}

void rv_marks_weigh(const GArray *marks, const char *cue, RvImage *weight)
{
    for (guint i = 0; i < marks->len; i++)
        if (g_strcmp0(g_array_index(marks, RvMark, i).cue, cue) == 0)
            change_under(&g_array_index(marks, RvMark, i), weight, reweigh, 0);
}

void rv_marks_paint(const GArray *marks, RvImage *nearness)
{
    for (guint i = 0; i < marks->len; i++) {
        const RvMark *mark = &g_array_index(marks, RvMark, i);
        if (!mark->cue)
            change_under(mark, nearness, paint,
                         mark->tool == RV_TOOL_FLATTEN ? mean_under(mark, nearness) : 0);
    }
}

void rv_marks_cover(const GArray *marks, gboolean of_trust, RvImage *cover)
{
    for (guint i = 0; i < marks->len; i++)
        if ((g_array_index(marks, RvMark, i).cue != NULL) == of_trust)
            change_under(&g_array_index(marks, RvMark, i), cover, add_cover, 0);
}
