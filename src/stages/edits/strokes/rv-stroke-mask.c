#include "rv-stroke-mask.h"

#include "rv-geodesic.h"
#include "rv-parallel.h"

typedef struct {
    RvPoint from, to; /* In pixels. */
} Segment;

/* One for each point that is not hidden, from the point before it unless that is. */
static GArray *list_segments(const GArray *points, RvRaster raster)
{
    const RvRegion region = raster.region;
    GArray *segments = g_array_new(FALSE, FALSE, sizeof(Segment));
    RvPoint last = {NAN, NAN};
    for (guint i = 0; i < points->len; i++) {
        const RvPoint place = g_array_index(points, RvPoint, i);
        const RvPoint point = {(place.x - region.left) / (region.right - region.left) * (float)raster.width,
                               (place.y - region.top) / (region.bottom - region.top) * (float)raster.height};
        const Segment segment = {isnan(last.x) ? point : last, point};
        if (!isnan(point.x))
            g_array_append_val(segments, segment);
        last = point;
    }
    return segments;
}

static RvRect box_around(const GArray *segments, RvRaster raster, float reach)
{
    RvRegion bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (guint i = 0; i < segments->len; i++) {
        const RvPoint point = g_array_index(segments, Segment, i).to;
        bounds = (RvRegion){rv_min(bounds.left, point.x), rv_min(bounds.top, point.y),
                            rv_max(bounds.right, point.x), rv_max(bounds.bottom, point.y)};
    }
    const int left = rv_clamp_index((int)(bounds.left - reach / raster.pixel_aspect), raster.width);
    const int top = rv_clamp_index((int)(bounds.top - reach), raster.height);
    return (RvRect){
        left, top, rv_clamp_index((int)(bounds.right + reach / raster.pixel_aspect), raster.width) - left + 1,
        rv_clamp_index((int)(bounds.bottom + reach), raster.height) - top + 1};
}

typedef struct {
    const RvMark *mark;
    const GArray *segments;
    float radius; /* In rows, as all lengths are here. */
    float aspect;
} Tracing;

/* Lowers the squared distances of the row at @y, whose first pixel is at @left, to those from @segment. */
static inline void approach(Segment segment, float reach, float aspect, float left, float y, int width,
                            float *row)
{
    const float dx = aspect * (segment.to.x - segment.from.x), dy = segment.to.y - segment.from.y;
    const float inverse = 1 / (dx * dx + dy * dy + 1e-9f), down = y - segment.from.y;
    const int first = MAX((int)(rv_min(segment.from.x, segment.to.x) - reach / aspect - left), 0);
    const int end = MIN((int)(rv_max(segment.from.x, segment.to.x) + reach / aspect - left) + 2, width);
    for (int x = first; x < end; x++) {
        const float across = aspect * (left + (float)x - segment.from.x);
        const float along = rv_clamp((across * dx + down * dy) * inverse, 0, 1);
        row[x] = rv_min(row[x], rv_square(across - along * dx) + rv_square(down - along * dy));
    }
}

RV_VECTORISED static void trace_row(const void *job, int index)
{
    const Tracing *t = job;
    const RvRect box = t->mark->box;
    const float y = (float)(box.y + index) + 0.5f, reach = t->radius + 0.5f;
    float *row = rv_image_row(t->mark->mask, 0, index);
    for (guint i = 0; i < t->segments->len; i++) {
        const Segment segment = g_array_index(t->segments, Segment, i);
        if (y > rv_min(segment.from.y, segment.to.y) - reach &&
            y < rv_max(segment.from.y, segment.to.y) + reach)
            approach(segment, reach, t->aspect, (float)box.x + 0.5f, y, box.width, row);
    }
    /* Even a hard brush fades over one pixel. */
    const float core = t->radius * (1 - t->mark->softness) - 0.5f;
    for (int x = 0; x < box.width; x++)
        row[x] = 1 - rv_smoothstep(core, reach, sqrtf(row[x]));
}

void rv_mark_trace(RvMark *mark, RvRaster raster)
{
    const RvRegion region = raster.region;
    const float whole_area = raster.pixel_aspect * (float)raster.width * (float)raster.height /
                             ((region.right - region.left) * (region.bottom - region.top));
    g_autoptr(GArray) segments = list_segments(mark->points, raster);
    const Tracing tracing = {mark, segments, mark->radius / 100 * sqrtf(whole_area), raster.pixel_aspect};
    mark->box = box_around(segments, raster, tracing.radius + 1);
    mark->mask = rv_image_new_filled(mark->box.width, mark->box.height, G_MAXFLOAT);
    rv_parallel_rows(mark->box.height, trace_row, &tracing);
    rv_image_clear_if_cancelled(mark->mask);
}

/* Only the line itself is a source, so a wide brush that overhangs an edge does not paint beyond it. */
static void draw_line(Segment segment, RvRect box, RvImage *cost)
{
    const RvPoint from = segment.from, to = segment.to;
    const int steps = 1 + (int)hypotf(to.x - from.x, to.y - from.y);
    for (int step = 0; step <= steps; step++) {
        const int x = (int)floorf(rv_mix(from.x, to.x, (float)step / (float)steps)) - box.x;
        const int y = (int)floorf(rv_mix(from.y, to.y, (float)step / (float)steps)) - box.y;
        if (x >= 0 && y >= 0 && x < box.width && y < box.height)
            rv_image_row(cost, 0, y)[x] = 0;
    }
}

void rv_mark_spread(RvMark *mark, const RvImage *guide, RvRegion region, float spread, float contrast)
{
    const RvRaster raster = {guide->width, guide->height, region, 1};
    /* A dome takes no notice of the picture's edges, which would be stamped into it. */
    const float stopping = contrast / RV_LEVELS / rv_max(rv_square(1 - mark->softness), 1e-3f);
    const RvTerrain terrain = {1 + rv_image_length(guide, mark->radius * spread), stopping, 0.12f * stopping};
    g_autoptr(GArray) segments = list_segments(mark->points, raster);
    const RvRect box = box_around(segments, raster, terrain.reach);
    mark->box = box;
    RvImage *mask = rv_image_new_filled(box.width, box.height, 1);
    mark->mask = mask;
    for (guint i = 0; i < segments->len; i++)
        draw_line(g_array_index(segments, Segment, i), box, mask);
    rv_geodesic(mask, guide, box, &terrain);
    const float plateau = 0.4f * (1 - mark->softness);
    for (gsize i = 0; i < rv_image_area(mask); i++)
        mask->data[i] = 1 - rv_smoothstep(plateau, 1, mask->data[i]);
}
