#include "rv-marks.h"

typedef float (*Change)(const RvMark *mark, float value, float mask);

static void clear_mark(gpointer data)
{
    RvMark *mark = data;
    rv_image_unref(mark->mask);
    g_clear_pointer(&mark->points, g_array_unref);
}

static GArray *new_marks(guint count)
{
    GArray *marks = g_array_new(FALSE, TRUE, sizeof(RvMark));
    g_array_set_clear_func(marks, clear_mark);
    return g_array_set_size(marks, count);
}

static void archive_marks(RvArchive *archive, gpointer details)
{
    GArray **marks = details;
    const guint count = rv_archive_count(archive, *marks ? (*marks)->len : 0);
    if (!*marks)
        *marks = new_marks(count);
    for (guint i = 0; i < count; i++) {
        RvMark *mark = &g_array_index(*marks, RvMark, i);
        rv_archive_bytes(archive, mark, offsetof(RvMark, cue));
        rv_archive_interned_text(archive, &mark->cue);
        rv_archive_image(archive, &mark->mask);
        rv_archive_array(archive, &mark->points, sizeof(RvPoint));
    }
}

static void clear_marks(gpointer marks)
{
    g_clear_pointer((GArray **)marks, g_array_unref);
}

static const RvDetailsType marks_type = {
    .size = sizeof(GArray *), .archive = archive_marks, .clear = clear_marks};

GArray *rv_marks_add_to(RvResult *result, guint count)
{
    GArray **marks = rv_result_add_details(result, &marks_type);
    *marks = new_marks(count);
    return *marks;
}

const GArray *rv_marks_of(const RvResult *result)
{
    GArray *const *marks = rv_result_details(result, &marks_type);
    return marks ? *marks : NULL;
}

static void change_under(const RvMark *mark, RvImage *map, Change change)
{
    for (int y = 0; y < mark->box.height; y++) {
        float *row = rv_image_row(map, 0, mark->box.y + y) + mark->box.x;
        const float *mask = rv_image_row(mark->mask, 0, y);
        for (int x = 0; x < mark->box.width; x++)
            if (mask[x] > 0)
                row[x] = change(mark, row[x], mask[x]);
    }
}

/* A full stroke lifts even a silent cue over a sure one. */
static float reweigh(const RvMark *mark, float weight, float mask)
{
    const float decades = mark->tool == RV_TOOL_TRUST ? 7 : -7;
    return rv_clamp(weight * powf(10, decades * mark->amount * mask), 1e-25f, 1e25f);
}

void rv_marks_weigh(const GArray *marks, const char *cue, RvImage *weight)
{
    for (guint i = 0; i < marks->len; i++)
        if (g_strcmp0(g_array_index(marks, RvMark, i).cue, cue) == 0)
            change_under(&g_array_index(marks, RvMark, i), weight, reweigh);
}

static float add_cover(const RvMark *mark, float cover, float mask)
{
    return mark->tool == RV_TOOL_ERASE ? cover * (1 - mark->amount * mask) : rv_mix(cover, 1, mask);
}

void rv_marks_cover(const GArray *marks, gboolean (*is_counted)(RvTool tool), RvImage *cover)
{
    for (guint i = 0; i < marks->len; i++)
        if (is_counted(g_array_index(marks, RvMark, i).tool))
            change_under(&g_array_index(marks, RvMark, i), cover, add_cover);
}

void rv_mark_erase(const RvMark *mark, const RvMark *eraser)
{
    const RvRect a = mark->box, b = eraser->box;
    for (int y = MAX(a.y, b.y); y < MIN(a.y + a.height, b.y + b.height); y++)
        for (int x = MAX(a.x, b.x); x < MIN(a.x + a.width, b.x + b.width); x++)
            rv_image_row(mark->mask, 0, y - a.y)[x - a.x] *=
                1 - eraser->amount * rv_image_row(eraser->mask, 0, y - b.y)[x - b.x];
}
