#include "rv-follow.h"

#include "rv-filters.h"
#include "rv-pipeline.h"
#include "rv-plan.h"
#include "rv-shots.h"
#include "rv-track.h"

enum { POINTS = 32, LONGEST_HIDDEN = 50 };

typedef struct {
    RvPoint place;
    float colour[3]; /* Changes slowly, so that it outlasts what passes in front. */
    int hidden;      /* For how many frames. */
} Tracker;

static RvImage *glimpse_colour(RvSource *source, int frame, GError **error)
{
    g_autoptr(RvPicture) glimpse = rv_source_glimpse(source, frame, error);
    return glimpse ? rv_picture_to_image(glimpse, RV_WHOLE, glimpse->width, glimpse->height, RV_FILTER_LINEAR)
                   : NULL;
}

static float sample(const RvImage *image, int channel, RvPoint place)
{
    return rv_image_sample(image, channel, place.x * (float)image->width - 0.5f,
                           place.y * (float)image->height - 0.5f);
}

static void place_trackers(Tracker *trackers, const GArray *points, const RvImage *colour)
{
    for (int i = 0; i < POINTS; i++) {
        const float along = (float)(points->len - 1) * (float)i / (POINTS - 1);
        const RvPoint from = g_array_index(points, RvPoint, (guint)along),
                      to = g_array_index(points, RvPoint, MIN((guint)along + 1, points->len - 1));
        trackers[i] = (Tracker){
            {rv_mix(from.x, to.x, along - floorf(along)), rv_mix(from.y, to.y, along - floorf(along))}};
        for (int c = 0; c < 3; c++)
            trackers[i].colour[c] = sample(colour, c, trackers[i].place);
    }
}

/* Returns where to paint, or NaN. */
static RvPoint advance(Tracker *t, const RvImage *track, const RvImage *colour)
{
    t->place = (RvPoint){t->place.x + sample(track, RV_TRACK_X, t->place),
                         t->place.y + sample(track, RV_TRACK_Y, t->place)};
    float unlike = 0;
    for (int c = 0; c < 3; c++)
        unlike = rv_max(unlike, fabsf(sample(colour, c, t->place) - t->colour[c]));
    const gboolean inside = rv_min(t->place.x, t->place.y) >= 0 && rv_max(t->place.x, t->place.y) <= 1;
    t->hidden = t->hidden < LONGEST_HIDDEN && inside && unlike < 45 / RV_LEVELS ? 0 : t->hidden + 1;
    for (int c = 0; c < 3 && !t->hidden; c++)
        t->colour[c] = rv_mix(t->colour[c], sample(colour, c, t->place), 0.15f);
    return t->hidden ? (RvPoint){NAN, NAN} : t->place;
}

/* Adds POINTS points to @path for each frame after the stroke's own. */
static gboolean trace(const RvRun *run, int shots, const RvStroke *stroke, int direction, int limit,
                      GArray *path, GError **error)
{
    g_autoptr(RvImage) first = glimpse_colour(run->source, stroke->frame, error);
    if (!first)
        return FALSE;
    g_autoptr(RvImage) earlier = rv_luminance(first);
    Tracker trackers[POINTS];
    place_trackers(trackers, stroke->points, first);
    for (int step = 0, lost = 0; step < limit && lost < POINTS; step++) {
        const int frame = stroke->frame + direction * step;
        int key;
        if (!rv_find_key_frame(run, shots, frame, direction, &key, error))
            return FALSE;
        if (key == RV_NO_FRAME)
            break;
        g_autoptr(RvImage) colour = glimpse_colour(run->source, frame + direction, error);
        if (!colour)
            return FALSE;
        RvImage *luminance = rv_luminance(colour);
        g_autoptr(RvImage) track = rv_track(earlier, luminance, INFINITY);
        rv_image_replace(&earlier, luminance);
        lost = 0;
        for (int i = 0; i < POINTS; i++) {
            const RvPoint point = advance(&trackers[i], track, colour);
            g_array_append_val(path, point);
            lost += trackers[i].hidden >= LONGEST_HIDDEN;
        }
    }
    return rv_check_not_cancelled(error);
}

static RvResult *find_path(const RvRun *run, int shots, const RvStroke *stroke, int direction, int limit,
                           GError **error)
{
    g_autoptr(RvPlan) plan = rv_plan_new(run->step->plan->settings, run->source, stroke->frame);
    RvKey key = rv_plan_add_at(plan, rv_layer_named("shots"), stroke->frame)->key;
    rv_key_add(&key, (const int[]){stroke->frame, direction, limit}, 3 * sizeof(int));
    rv_key_add(&key, stroke->points->data, stroke->points->len * sizeof(RvPoint));
    g_autoptr(RvResult) result = rv_run_recall(run, key);
    if (!result) {
        result = rv_result_new();
        GArray *path = result->details = g_array_new(FALSE, FALSE, sizeof(RvPoint));
        result->free_details = (GDestroyNotify)g_array_unref;
        if (!trace(run, shots, stroke, direction, limit, path, error))
            return NULL;
        result->details_bytes = path->len * sizeof(RvPoint);
        rv_run_remember(run, key, result);
    }
    return g_steal_pointer(&result);
}

gboolean rv_follow_stroke(const RvRun *run, int shots, int limit, RvStroke *stroke, GError **error)
{
    const int steps = abs(run->frame - stroke->frame);
    g_autoptr(RvResult) result = NULL;
    if (steps <= limit && stroke->frame < run->source->extent.frames &&
        !(result = find_path(run, shots, stroke, run->frame > stroke->frame ? 1 : -1, limit, error)))
        return FALSE;
    g_array_set_size(stroke->points, 0);
    const GArray *path = result ? result->details : NULL;
    if (!path || (guint)steps * POINTS > path->len)
        return TRUE;
    const RvPoint *points = &g_array_index(path, RvPoint, (steps - 1) * POINTS);
    for (int i = 0; i < POINTS && stroke->points->len == 0; i++)
        if (!isnan(points[i].x))
            g_array_append_vals(stroke->points, points + i, POINTS - i);
    return TRUE;
}
