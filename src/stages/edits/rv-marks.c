#include "rv-marks.h"

#include "rv-statistics.h"

/* Where a stroke takes the value that it fully covers: to value × gain + offset. */
typedef struct {
    float gain, offset;
} Aim;

typedef float (*Change)(const RvMark *mark, float value, Aim aim, float mask);

/* A push with no room left squeezes what it covers, but to no less than this share of its relief. */
static const float least_relief = 0.7f;

static void clear_mark(gpointer mark)
{
    rv_image_unref(((RvMark *)mark)->mask);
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
        rv_archive_plain(archive, &mark->tool);
        rv_archive_interned_text(archive, &mark->cue);
        rv_archive_plain(archive, &mark->amount);
        rv_archive_plain(archive, &mark->box);
        rv_archive_image(archive, &mark->mask);
    }
}

static void clear_marks(gpointer marks)
{
    g_clear_pointer((GArray **)marks, g_array_unref);
}

static const RvDetailsType marks_type = {
    .size = sizeof(GArray *), .archive = archive_marks, .clear = clear_marks};

GArray *rv_marks_add_to(RvResult *brush, guint count)
{
    GArray **marks = rv_result_add_details(brush, &marks_type);
    *marks = new_marks(count);
    return *marks;
}

const GArray *rv_marks_of(const RvResult *brush)
{
    GArray *const *marks = rv_result_details(brush, &marks_type);
    return marks ? *marks : NULL;
}

static void change_under(const RvMark *mark, RvImage *map, Change change, Aim aim)
{
    for (int y = 0; y < mark->box.height; y++) {
        float *row = rv_image_row(map, 0, mark->box.y + y) + mark->box.x;
        const float *mask = rv_image_row(mark->mask, 0, y);
        for (int x = 0; x < mark->box.width; x++)
            if (mask[x] > 0)
                row[x] = change(mark, row[x], aim, mask[x]);
    }
}

/* A full stroke lifts even a silent cue over a sure one. */
static float reweigh(const RvMark *mark, float weight, Aim aim G_GNUC_UNUSED, float mask)
{
    const float decades = mark->tool == RV_TOOL_TRUST ? 7 : -7;
    return rv_clamp(weight * powf(10, decades * mark->amount * mask), 1e-25f, 1e25f);
}

static float paint(const RvMark *mark, float nearness, Aim aim, float mask)
{
    const float share = mark->tool == RV_TOOL_FLATTEN ? mask * mark->amount : mask;
    return rv_mix(nearness, rv_clamp(nearness * aim.gain + aim.offset, 0, 1), share);
}

static float add_cover(const RvMark *mark G_GNUC_UNUSED, float cover, Aim aim G_GNUC_UNUSED, float mask)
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

static Aim aim_push(const RvMark *mark, const RvImage *map)
{
    const gboolean nearer = mark->tool == RV_TOOL_NEARER;
    g_autofree float *covered = g_new(float, rv_image_area(mark->mask));
    gsize count = 0;
    for (int y = 0; y < mark->box.height; y++) {
        const float *row = rv_image_row(map, 0, mark->box.y + y) + mark->box.x;
        for (int x = 0; x < mark->box.width; x++)
            if (rv_image_row(mark->mask, 0, y)[x] > 0.5f)
                covered[count++] = nearer ? row[x] : 1 - row[x];
    }
    /* Counted in the direction of the push. A few pixels that the stroke has leaked onto must not hold it
     * back. */
    const float back = rv_quantile(covered, count, 0.01f), front = rv_quantile(covered, count, 0.99f);
    const float relief = rv_max(front - back, 1e-6f), new_front = rv_min(front + mark->amount, 1);
    const float new_back = rv_min(back + mark->amount, new_front - least_relief * relief);
    const float gain =
        front + mark->amount <= 1 ? 1 : rv_clamp((new_front - new_back) / relief, least_relief, 1);
    const float offset = new_front - gain * front;
    return (Aim){gain, nearer ? offset : 1 - gain - offset};
}

static void paint_mark(const RvMark *mark, RvImage *nearness)
{
    if (mark->tool == RV_TOOL_SET)
        change_under(mark, nearness, paint, (Aim){0, mark->amount});
    else if (mark->tool == RV_TOOL_FLATTEN)
        change_under(mark, nearness, paint, (Aim){0, mean_under(mark, nearness)});
    else if (!mark->cue)
        change_under(mark, nearness, paint, aim_push(mark, nearness));
}

void rv_marks_weigh(const GArray *marks, const char *cue, RvImage *weight)
{
    for (guint i = 0; i < marks->len; i++)
        if (g_strcmp0(g_array_index(marks, RvMark, i).cue, cue) == 0)
            change_under(&g_array_index(marks, RvMark, i), weight, reweigh, (Aim){0});
}

void rv_marks_paint(const GArray *marks, RvImage *nearness)
{
    for (guint i = 0; i < marks->len; i++)
        paint_mark(&g_array_index(marks, RvMark, i), nearness);
}

void rv_marks_paint_enlarged(const GArray *marks, const RvImage *working, RvRegion region, RvImage *nearness)
{
    const float across = (region.right - region.left) / (float)working->width;
    const float down = (region.bottom - region.top) / (float)working->height;
    for (guint i = 0; i < marks->len; i++) {
        RvMark mark = g_array_index(marks, RvMark, i);
        const RvRect box = mark.box;
        const RvRegion place = {region.left + across * (float)box.x, region.top + down * (float)box.y,
                                region.left + across * (float)(box.x + box.width),
                                region.top + down * (float)(box.y + box.height)};
        mark.box = rv_region_pixels(place, nearness->width, nearness->height);
        g_autoptr(RvImage) mask = mark.mask =
            rv_image_resize(mark.mask, mark.box.width, mark.box.height, RV_FILTER_LINEAR);
        paint_mark(&mark, nearness);
    }
}

void rv_marks_cover(const GArray *marks, gboolean of_trust, RvImage *cover)
{
    for (guint i = 0; i < marks->len; i++)
        if ((g_array_index(marks, RvMark, i).cue != NULL) == of_trust)
            change_under(&g_array_index(marks, RvMark, i), cover, add_cover, (Aim){0});
}
