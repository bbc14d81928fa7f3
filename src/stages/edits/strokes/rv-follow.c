#include "rv-follow.h"

#include "rv-analysis.h"
#include "rv-flows.h"
#include "rv-shots.h"

enum { POINTS = 32, LONGEST_HIDDEN = 50, COLOUR_PIXELS = 256 * 144 };

typedef struct {
    RvPoint place;
    float colour[3]; /* Changes slowly, so that it outlasts what passes in front. */
    int hidden;      /* For how many frames. */
} Tracker;

/* What a walk starts from. */
typedef struct {
    RvPoint points[POINTS];
} Seed;

typedef struct {
    RvCheckpoint leg;
    Tracker trackers[POINTS];            /* At its end. */
    int frames;                          /* Fewer than the leg has if the walk ends in it. */
    RvPoint path[RV_LEG_FRAMES][POINTS]; /* Where to paint in each. */
} Checkpoint;

static RvResult *read_colour(RvSource *source, const void *frame, GError **error)
{
    g_autoptr(RvPicture) picture = rv_source_stored_frame(source, *(const int *)frame, error);
    if (!picture)
        return NULL;
    RvExtent size = source->extent;
    rv_fit_area(&size.width, &size.height, COLOUR_PIXELS);
    RvResult *result = rv_result_new(1);
    result->images[0] = rv_picture_to_image(picture, RV_WHOLE, size.width, size.height, RV_FILTER_LINEAR);
    return result;
}

/* Every stroke that passes there reads the same. */
static RvImage *small_colour(const RvRun *run, int frame, GError **error)
{
    static const RvSharedWork reading = {
        .id = "small colour", .arguments_size = sizeof frame, .make = read_colour};
    g_autoptr(RvResult) result = rv_run_share(run, &reading, &frame, error);
    return result ? rv_image_ref(result->images[0]) : NULL;
}

static float sample(const RvImage *image, int channel, RvPoint place)
{
    return rv_image_sample(image, channel, place.x * (float)image->width - 0.5f,
                           place.y * (float)image->height - 0.5f);
}

static Seed make_seed(const GArray *points)
{
    Seed seed;
    for (int i = 0; i < POINTS; i++) {
        const float along = (float)(points->len - 1) * (float)i / (POINTS - 1);
        const RvPoint from = g_array_index(points, RvPoint, (guint)along);
        const RvPoint to = g_array_index(points, RvPoint, MIN((guint)along + 1, points->len - 1));
        seed.points[i] = (RvPoint){rv_mix(from.x, to.x, along - floorf(along)),
                                   rv_mix(from.y, to.y, along - floorf(along))};
    }
    return seed;
}

static void place_trackers(Tracker *trackers, const Seed *seed, const RvImage *colour)
{
    for (int i = 0; i < POINTS; i++) {
        trackers[i].place = seed->points[i];
        for (int c = 0; c < 3; c++)
            trackers[i].colour[c] = sample(colour, c, trackers[i].place);
    }
}

/* Returns where to paint, or NaN. */
static RvPoint move_tracker(Tracker *t, const RvImage *trusted_flow, const RvImage *colour)
{
    t->place = (RvPoint){t->place.x + sample(trusted_flow, RV_FLOW_X, t->place),
                         t->place.y + sample(trusted_flow, RV_FLOW_Y, t->place)};
    float unlike = 0;
    for (int c = 0; c < 3; c++)
        unlike = rv_max(unlike, fabsf(sample(colour, c, t->place) - t->colour[c]));
    const gboolean inside = rv_min(t->place.x, t->place.y) >= 0 && rv_max(t->place.x, t->place.y) <= 1;
    t->hidden = t->hidden < LONGEST_HIDDEN && inside && unlike < 45 / RV_LEVELS ? 0 : t->hidden + 1;
    for (int c = 0; c < 3 && !t->hidden; c++)
        t->colour[c] = rv_mix(t->colour[c], sample(colour, c, t->place), 0.15f);
    return t->hidden ? (RvPoint){NAN, NAN} : t->place;
}

static void take_step(Checkpoint *checkpoint, const RvImage *flow, const RvImage *colour)
{
    int lost = 0;
    for (int i = 0; i < POINTS; i++) {
        Tracker *tracker = &checkpoint->trackers[i];
        checkpoint->path[checkpoint->frames][i] = move_tracker(tracker, flow, colour);
        lost += tracker->hidden >= LONGEST_HIDDEN;
    }
    checkpoint->frames++;
    checkpoint->leg.is_last = lost == POINTS;
}

static gboolean advance(const RvRun *run, const RvWalk *walk, const void *previous, void *data,
                        GError **error)
{
    const Seed *seed = walk->seed;
    Checkpoint *checkpoint = data;
    RvCheckpoint *leg = &checkpoint->leg;
    if (previous)
        memcpy(checkpoint->trackers, ((const Checkpoint *)previous)->trackers, sizeof checkpoint->trackers);
    for (int frame = leg->from; frame != leg->to && !leg->is_last; frame += leg->direction) {
        int key;
        if (!rv_find_key_frame(run, walk->input, frame, leg->direction, &key, error))
            return FALSE;
        leg->is_last = key == RV_NO_FRAME;
        if (leg->is_last)
            break;
        g_autoptr(RvImage) flow = rv_fetch_whole_flow(run, walk->input + 1, frame, leg->direction, error);
        g_autoptr(RvImage) earlier = flow ? small_colour(run, frame, error) : NULL;
        g_autoptr(RvImage) later = earlier ? small_colour(run, frame + leg->direction, error) : NULL;
        if (!later)
            return FALSE;
        if (frame == walk->origin)
            place_trackers(checkpoint->trackers, seed, earlier);
        take_step(checkpoint, flow, later);
    }
    return TRUE;
}

static const RvDetailsType checkpoint_type = {.size = sizeof(Checkpoint)};
static const RvAnalysis following = {.id = "following",
                                     .activity = N_("Following the strokes"),
                                     .details = &checkpoint_type,
                                     .advance = advance};

/* A stroke with more points than there are trackers keeps its own shape, and is bent by them. */
static void take_points(GArray *points, const GArray *drawn, const RvWalk *walk, int frame)
{
    const Checkpoint *checkpoint = rv_result_details(walk->checkpoint, &checkpoint_type);
    const int index = checkpoint ? abs(frame - checkpoint->leg.from) - 1 : 0;
    if (!checkpoint || index >= checkpoint->frames)
        return;
    const RvPoint *now = checkpoint->path[index], *then = ((const Seed *)walk->seed)->points;
    const guint count = MAX(drawn->len, POINTS);
    for (guint i = 0; i < count; i++) {
        const float along = (float)(i * (POINTS - 1)) / (float)(count - 1), share = along - floorf(along);
        const int a = (int)along, b = (int)ceilf(along);
        const RvPoint start = drawn->len > POINTS ? g_array_index(drawn, RvPoint, i) : then[i];
        const RvPoint point = {start.x + rv_mix(now[a].x - then[a].x, now[b].x - then[b].x, share),
                               start.y + rv_mix(now[a].y - then[a].y, now[b].y - then[b].y, share)};
        if (points->len > 0 || !isnan(point.x))
            g_array_append_val(points, point);
    }
}

static gboolean is_followed(const RvRun *run, const RvStroke *stroke, int reach)
{
    return stroke->frame != run->frame && abs(run->frame - stroke->frame) <= reach &&
           stroke->frame < run->source->extent.frames;
}

GPtrArray *rv_follow_strokes(const RvRun *run, int shots, int reach, const GArray *strokes, GError **error)
{
    g_autofree Seed *seeds = g_new(Seed, strokes->len);
    g_autofree RvWalk *walks = g_new0(RvWalk, strokes->len);
    int count = 0;
    for (guint i = 0; i < strokes->len; i++) {
        const RvStroke *stroke = &g_array_index(strokes, RvStroke, i);
        if (is_followed(run, stroke, reach)) {
            seeds[i] = make_seed(stroke->points);
            walks[count++] = (RvWalk){
                .origin = stroke->frame, .seed = &seeds[i], .seed_size = sizeof(Seed), .input = shots};
        }
    }
    const gboolean done = rv_run_analyse(run, &following, walks, count, error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0, walk = 0; done && i < strokes->len; i++) {
        const RvStroke *stroke = &g_array_index(strokes, RvStroke, i);
        GArray *points = stroke->frame == run->frame ? g_array_ref(stroke->points)
                                                     : g_array_new(FALSE, FALSE, sizeof(RvPoint));
        if (is_followed(run, stroke, reach))
            take_points(points, stroke->points, &walks[walk++], run->frame);
        g_ptr_array_add(paths, points);
    }
    for (int i = 0; i < count; i++)
        rv_result_unref(walks[i].checkpoint);
    return done ? g_steal_pointer(&paths) : NULL;
}
