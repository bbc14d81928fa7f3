#include "rv-spreading.h"

#include "rv-flows.h"
#include "rv-follow.h"
#include "rv-plan.h"
#include "rv-shots.h"
#include "rv-silhouette.h"
#include "rv-stroke-mask.h"

/* A frame on which strokes spread. Its parts are fetched when they are first needed. */
typedef struct {
    int frame;
    GPtrArray *paths; /* Of all strokes there. */
    RvResult *guide;
    RvImage *trusted_flow; /* From the run's frame, at the working size. */
} Station;

typedef struct {
    const RvSpreading *spreading;
    const GArray *strokes;
    GPtrArray *stations;
} Work;

static void free_station(gpointer data)
{
    Station *station = data;
    g_clear_pointer(&station->paths, g_ptr_array_unref);
    rv_result_unref(station->guide);
    rv_image_unref(station->trusted_flow);
    g_free(station);
}

static Station *find_station(const Work *work, int frame, GError **error)
{
    for (guint i = 0; i < work->stations->len; i++)
        if (((Station *)work->stations->pdata[i])->frame == frame)
            return work->stations->pdata[i];
    const RvSpreading *s = work->spreading;
    const RvRun there = rv_run_at(s->run, frame);
    Station *station = g_new(Station, 1);
    /* A little farther than it is shown, so that the last frames still have a region on both sides. */
    const int reach = s->follow > 0 ? s->follow + RV_LONGEST_INTERVAL : 0;
    *station =
        (Station){.frame = frame, .paths = rv_follow_strokes(&there, s->shots, reach, work->strokes, error)};
    g_ptr_array_add(work->stations, station);
    return station->paths ? station : NULL;
}

static RvResult *spread_anew(const Work *work, Station *station, guint index, GError **error)
{
    const RvSpreading *s = work->spreading;
    const RvStroke *stroke = &g_array_index(work->strokes, RvStroke, index);
    if (!station->guide && !(station->guide = rv_run_fetch(s->run, s->guide, station->frame, error)))
        return NULL;
    RvResult *result = rv_result_new(0);
    RvMark *mark = &g_array_index(rv_marks_add_to(result, 1), RvMark, 0);
    *mark = (RvMark){.radius = stroke->radius,
                     .softness = stroke->softness,
                     .points = g_array_ref(station->paths->pdata[index])};
    rv_mark_spread(mark, station->guide->images[0], station->guide->region, stroke->spread, s->contrast);
    return result;
}

/* A result with that one mark. */
static RvResult *spread_at(const Work *work, Station *station, guint index, GError **error)
{
    const RvSpreading *s = work->spreading;
    const RvStroke *stroke = &g_array_index(work->strokes, RvStroke, index);
    const GArray *points = station->paths->pdata[index];
    RvKey key = rv_key_for_work("spread stroke", s->run->source);
    rv_key_add_number(&key, rv_run_key_of_input(s->run, s->guide));
    rv_key_add_number(&key, station->frame);
    rv_key_add(&key, (const float[]){stroke->radius, stroke->spread, stroke->softness, s->contrast},
               4 * sizeof(float));
    rv_key_add(&key, points->data, points->len * sizeof(RvPoint));
    RvResult *known = rv_run_recall(s->run, key);
    return known
               ? known
               : rv_run_remember(s->run, key, spread_anew(work, station, index, error), RV_KEEP_LONG, error);
}

static gboolean find_track(const Work *work, Station *station, GError **error)
{
    const RvSpreading *s = work->spreading;
    if (station->trusted_flow)
        return TRUE;
    const RvImage *here = s->own_luminance;
    g_autoptr(RvImage) there = rv_run_fetch_image(s->run, s->luminance, station->frame, error);
    g_autoptr(RvImage) trusted_flow = there ? rv_trusted_flow(here, there, RV_CARRY_PIXELS) : NULL;
    station->trusted_flow = trusted_flow ? rv_image_resize_like(trusted_flow, here) : NULL;
    return station->trusted_flow != NULL;
}

/* Adds the region of @mark, where the flow finds it, to the first channel of @sums, and its weight to the
 * second. */
static void add_carried(const RvMark *mark, const RvImage *trusted_flow, float share, RvImage *sums)
{
    const float width = (float)trusted_flow->width, height = (float)trusted_flow->height;
    for (int y = 0; y < trusted_flow->height; y++) {
        const float *across = rv_image_row(trusted_flow, RV_FLOW_X, y);
        const float *down = rv_image_row(trusted_flow, RV_FLOW_Y, y);
        for (int x = 0; x < trusted_flow->width; x++) {
            const float weight = share * (rv_square(rv_image_row(trusted_flow, RV_FLOW_TRUST, y)[x]) + 1e-6f);
            const float column = rv_clamp((float)x + across[x] * width, 0, width - 1) - (float)mark->box.x;
            const float row = rv_clamp((float)y + down[x] * height, 0, height - 1) - (float)mark->box.y;
            if (column > -1 && row > -1 && column < (float)mark->box.width && row < (float)mark->box.height)
                rv_image_row(sums, 0, y)[x] += weight * rv_image_sample(mark->mask, 0, column, row);
            rv_image_row(sums, 1, y)[x] += weight;
        }
    }
}

static gboolean spread_here(const Work *work, guint index, RvMark *mark, GError **error)
{
    Station *station = find_station(work, work->spreading->run->frame, error);
    g_autoptr(RvResult) spread = station ? spread_at(work, station, index, error) : NULL;
    if (spread) {
        mark->box = g_array_index(rv_marks_of(spread), RvMark, 0).box;
        mark->mask = rv_image_copy(g_array_index(rv_marks_of(spread), RvMark, 0).mask);
    }
    return spread != NULL;
}

static gboolean carry_between(const Work *work, RvSpan ends, guint index, RvMark *mark, GError **error)
{
    const int frame = work->spreading->run->frame;
    g_autoptr(RvImage) sums = NULL;
    for (int side = 0; side < 2; side++) {
        Station *station = find_station(work, side ? ends.last : ends.first, error);
        if (station && ((const GArray *)station->paths->pdata[index])->len == 0)
            continue;
        g_autoptr(RvResult) spread =
            station && find_track(work, station, error) ? spread_at(work, station, index, error) : NULL;
        if (!spread)
            return FALSE;
        sums = sums ? sums : rv_image_new_like(station->trusted_flow, 2);
        add_carried(&g_array_index(rv_marks_of(spread), RvMark, 0), station->trusted_flow,
                    (float)(side ? frame - ends.first : ends.last - frame), sums);
    }
    if (!sums)
        return spread_here(work, index, mark, error);
    RvImage mask = rv_image_view(sums, 0);
    for (gsize i = 0; i < rv_image_area(&mask); i++)
        mask.data[i] = rv_min(mask.data[i] / rv_image_plane(sums, 1)[i], 1);
    mark->box = rv_silhouette_bounds(&mask, 1e-3f, 2);
    mark->mask = mark->box.width > 0 ? rv_image_cut(&mask, mark->box) : NULL;
    return TRUE;
}

/* The key frames either side, or the frame itself twice if it is one. */
static gboolean find_key_frames(const RvSpreading *s, RvSpan *keys, GError **error)
{
    const int frame = s->run->frame;
    *keys = (RvSpan){frame, frame};
    if (!rv_run_can_fetch(s->run, s->shots))
        return TRUE;
    g_autoptr(RvResult) stretch = rv_run_fetch(s->run, s->shots, frame, error);
    return stretch && (rv_stretch_has(rv_stretch_of(stretch), frame, RV_FRAME_KEY) ||
                       (rv_find_key_frame(s->run, s->shots, frame, -1, &keys->first, error) &&
                        rv_find_key_frame(s->run, s->shots, frame, 1, &keys->last, error)));
}

gboolean rv_spread_strokes(const RvSpreading *spreading, const GArray *strokes, GArray *marks, GError **error)
{
    g_autoptr(GPtrArray) stations = g_ptr_array_new_with_free_func(free_station);
    const Work work = {spreading, strokes, stations};
    const int frame = spreading->run->frame;
    RvSpan keys;
    gboolean going = find_key_frames(spreading, &keys, error);
    for (guint i = 0; going && i < strokes->len; i++) {
        const RvStroke *stroke = &g_array_index(strokes, RvStroke, i);
        RvMark *mark = &g_array_index(marks, RvMark, i);
        const RvSpan ends = {stroke->frame <= frame ? MAX(keys.first, stroke->frame) : keys.first,
                             stroke->frame >= frame ? MIN(keys.last, stroke->frame) : keys.last};
        /* The fusion, which alone reads the trust strokes, runs only on key frames anyway. */
        if (rv_tool_weighs_cue(stroke->tool) || (rv_tool_spreads(stroke->tool) && ends.first == ends.last))
            going = spread_here(&work, i, mark, error);
        else if (rv_tool_spreads(stroke->tool))
            going = carry_between(&work, ends, i, mark, error);
    }
    return going;
}
