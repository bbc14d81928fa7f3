#include "rv-follow.h"

#include "rv-analysis.h"
#include "rv-filters.h"
#include "rv-shots.h"
#include "rv-track.h"

enum { POINTS = 32, LONGEST_HIDDEN = 50 };

typedef struct {
    RvPoint place;
    float colour[3]; /* Changes slowly, so that it outlasts what passes in front. */
    int hidden;      /* For how many frames. */
} Tracker;

/* What a walk starts from. */
typedef struct {
    int shots; /* The run's input. */
    RvPoint points[POINTS];
} Seed;

typedef struct {
    RvCheckpoint leg;
    Tracker trackers[POINTS];            /* At its end. */
    int frames;                          /* Fewer than the leg has if the walk ends in it. */
    RvPoint path[RV_LEG_FRAMES][POINTS]; /* Where to paint in each. */
} Checkpoint;

static RvImage *small_colour(RvSource *source, int frame, GError **error)
{
    g_autoptr(RvPicture) small_frame = rv_source_small_frame(source, frame, error);
    return small_frame ? rv_picture_to_image(small_frame, RV_WHOLE, small_frame->width, small_frame->height,
                                             RV_FILTER_LINEAR)
                       : NULL;
}

static float sample(const RvImage *image, int channel, RvPoint place)
{
    return rv_image_sample(image, channel, place.x * (float)image->width - 0.5f,
                           place.y * (float)image->height - 0.5f);
}

static Seed make_seed(const GArray *points, int shots)
{
    Seed seed = {.shots = shots};
    for (int i = 0; i < POINTS; i++) {
        const float along = (float)(points->len - 1) * (float)i / (POINTS - 1);
        const RvPoint from = g_array_index(points, RvPoint, (guint)along),
                      to = g_array_index(points, RvPoint, MIN((guint)along + 1, points->len - 1));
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
static RvPoint move_tracker(Tracker *t, const RvImage *track, const RvImage *colour)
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

enum { EARLIER, LATER, TRACK };

/* From the first of two frames to the second. Every stroke that passes there reads the same. */
static RvResult *measure_step(RvSource *source, const void *arguments, GError **error)
{
    const int *frames = arguments;
    g_autoptr(RvResult) step = rv_result_new(TRACK + 1);
    for (int i = EARLIER; i <= LATER; i++) {
        step->images[i] = small_colour(source, frames[i], error);
        if (!step->images[i])
            return NULL;
    }
    g_autoptr(RvImage) earlier = rv_luminance(step->images[EARLIER]);
    g_autoptr(RvImage) later = rv_luminance(step->images[LATER]);
    step->images[TRACK] = rv_track(earlier, later, INFINITY);
    return g_steal_pointer(&step);
}

static const RvSharedWork stepping = {.id = "step", .arguments_size = 2 * sizeof(int), .make = measure_step};

static void take_step(Checkpoint *checkpoint, const RvResult *step)
{
    int lost = 0;
    for (int i = 0; i < POINTS; i++) {
        Tracker *tracker = &checkpoint->trackers[i];
        checkpoint->path[checkpoint->frames][i] =
            move_tracker(tracker, step->images[TRACK], step->images[LATER]);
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
        if (!rv_find_key_frame(run, seed->shots, frame, leg->direction, &key, error))
            return FALSE;
        leg->is_last = key == RV_NO_FRAME;
        if (leg->is_last)
            break;
        g_autoptr(RvResult) step =
            rv_run_share(run, &stepping, (const int[]){frame, frame + leg->direction}, error);
        if (!step)
            return FALSE;
        if (frame == walk->origin)
            place_trackers(checkpoint->trackers, seed, step->images[EARLIER]);
        take_step(checkpoint, step);
    }
    return TRUE;
}

static const RvDetailsType checkpoint_type = {.size = sizeof(Checkpoint)};
static const RvAnalysis following = {.id = "following",
                                     .activity = N_("Following the strokes"),
                                     .details = &checkpoint_type,
                                     .advance = advance};

/* From the first point that is not hidden. */
static void take_points(GArray *points, const Checkpoint *checkpoint, int frame)
{
    const int index = checkpoint ? abs(frame - checkpoint->leg.from) - 1 : 0;
    if (!checkpoint || index >= checkpoint->frames)
        return;
    const RvPoint *path = checkpoint->path[index];
    int first = 0;
    while (first < POINTS && isnan(path[first].x))
        first++;
    g_array_append_vals(points, path + first, POINTS - first);
}

gboolean rv_follow_strokes(const RvRun *run, int shots, int reach, GArray *strokes, GError **error)
{
    g_autofree Seed *seeds = g_new(Seed, strokes->len);
    g_autofree RvWalk *walks = g_new(RvWalk, strokes->len);
    g_autoptr(GPtrArray) followed = g_ptr_array_new();
    for (guint i = 0; i < strokes->len; i++) {
        const RvStroke *stroke = &g_array_index(strokes, RvStroke, i);
        if (stroke->frame == run->frame)
            continue;
        if (abs(run->frame - stroke->frame) <= reach && stroke->frame < run->source->extent.frames) {
            seeds[i] = make_seed(stroke->points, shots);
            walks[followed->len] =
                (RvWalk){.origin = stroke->frame, .seed = &seeds[i], .seed_size = sizeof(Seed)};
            g_ptr_array_add(followed, stroke->points);
        }
        g_array_set_size(stroke->points, 0);
    }
    const gboolean done = rv_run_analyse(run, &following, walks, (int)followed->len, error);
    for (guint i = 0; i < followed->len; i++) {
        if (done)
            take_points(followed->pdata[i], rv_result_details(walks[i].checkpoint, &checkpoint_type),
                        run->frame);
        rv_result_unref(walks[i].checkpoint);
    }
    for (guint i = strokes->len; i-- > 0;)
        if (g_array_index(strokes, RvStroke, i).points->len == 0)
            g_array_remove_index(strokes, i);
    return done;
}
