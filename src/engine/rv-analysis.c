#include "rv-analysis.h"

#include "rv-evaluation.h"

enum { END = -1, FEWEST_LEGS_REPORTED = 3 };

/* Legs are numbered from the video's start, so that different walks share them. */
typedef struct {
    RvWalk *walk;
    RvKey key;
    int direction;
    int next_leg;
} Walker;

static RvKey key_of_leg(const Walker *walker, int leg)
{
    RvKey key = walker->key;
    rv_key_add_number(&key, leg);
    return key;
}

/* A checkpoint is stored with the frames of its leg, and the last one with the walk's origin too. */
static RvRun run_at_leg(const RvRun *run, const Walker *walker, int leg)
{
    return rv_run_at(run, leg == END ? walker->walk->origin : leg * RV_LEG_FRAMES);
}

static RvResult *recall_leg(const RvRun *run, const RvAnalysis *analysis, const Walker *walker, int leg)
{
    const RvRun there = run_at_leg(run, walker, leg);
    return rv_run_recall_stored(&there, key_of_leg(walker, leg), analysis->details, RV_KEEP_ON_DISK);
}

static RvResult *remember_leg(const RvRun *run, const Walker *walker, int leg, RvResult *result,
                              GError **error)
{
    const RvRun there = run_at_leg(run, walker, leg);
    return rv_run_remember(&there, key_of_leg(walker, leg), result, RV_KEEP_ON_DISK, error);
}

static const RvCheckpoint *latest(const Walker *walker)
{
    return walker->walk->checkpoint ? walker->walk->checkpoint->details : NULL;
}

static gboolean has_ended(const Walker *walker)
{
    return latest(walker) && latest(walker)->is_last;
}

static gboolean lies_before(const Walker *walker, int frame, int other)
{
    return (other - frame) * walker->direction > 0;
}

static RvKey key_of_walk(const RvRun *run, const RvAnalysis *analysis, const RvWalk *walk, int direction)
{
    RvKey key = rv_key_for_work(analysis->id, run->source);
    rv_key_add_number(&key, walk->origin);
    rv_key_add_number(&key, direction);
    rv_key_add(&key, walk->seed, walk->seed_size);
    rv_key_add_number(&key, rv_run_key_of_input(run, walk->input));
    return key;
}

/* From the checkpoint that is nearest to the run's frame without being past it. */
static Walker resume(const RvRun *run, const RvAnalysis *analysis, RvWalk *walk)
{
    const int direction = run->frame > walk->origin ? 1 : -1;
    Walker walker = {.walk = walk,
                     .key = key_of_walk(run, analysis, walk, direction),
                     .direction = direction,
                     .next_leg = (walk->origin + direction) / RV_LEG_FRAMES};
    walk->checkpoint = recall_leg(run, analysis, &walker, END);
    if (walk->checkpoint && lies_before(&walker, latest(&walker)->from, run->frame))
        return walker;
    g_clear_pointer(&walk->checkpoint, rv_result_unref);
    for (int leg = run->frame / RV_LEG_FRAMES; !lies_before(&walker, leg, walker.next_leg);
         leg -= direction) {
        walk->checkpoint = recall_leg(run, analysis, &walker, leg);
        if (walk->checkpoint)
            walker.next_leg = leg + direction;
    }
    return walker;
}

static RvResult *make_checkpoint(const RvRun *run, const RvAnalysis *analysis, const Walker *walker,
                                 GError **error)
{
    const int start = walker->next_leg * RV_LEG_FRAMES;
    const int end = MIN(start + RV_LEG_FRAMES, run->source->extent.frames) - 1;
    g_autoptr(RvResult) result = rv_result_new(0);
    RvCheckpoint *checkpoint = rv_result_add_details(result, analysis->details);
    *checkpoint = (RvCheckpoint){.from = latest(walker) ? latest(walker)->to : walker->walk->origin,
                                 .to = walker->direction > 0 ? end : start,
                                 .direction = walker->direction};
    if (!analysis->advance(run, walker->walk, latest(walker), checkpoint, error) ||
        !rv_check_not_cancelled(error))
        return NULL;
    if (checkpoint->is_last)
        rv_result_unref(remember_leg(run, walker, END, rv_result_ref(result), NULL));
    return remember_leg(run, walker, walker->next_leg, g_steal_pointer(&result), error);
}

static gboolean walk_leg(const RvRun *run, const RvAnalysis *analysis, Walker *walker, GError **error)
{
    const RvKey key = key_of_leg(walker, walker->next_leg);
    if (!rv_run_claim(run, key, error))
        return FALSE;
    RvResult *result = rv_run_recall(run, key);
    if (!result)
        result = make_checkpoint(run, analysis, walker, error);
    rv_run_release(run, key);
    if (!result)
        return FALSE;
    rv_result_unref(walker->walk->checkpoint);
    walker->walk->checkpoint = result;
    walker->next_leg += walker->direction;
    return TRUE;
}

/* 0 once it has arrived. */
static int count_legs_to_go(const RvRun *run, const Walker *walker)
{
    return has_ended(walker) ? 0 : (run->frame / RV_LEG_FRAMES - walker->next_leg) * walker->direction + 1;
}

gboolean rv_run_analyse(const RvRun *run, const RvAnalysis *analysis, RvWalk *walks, int count,
                        GError **error)
{
    g_autofree Walker *walkers = g_new(Walker, count);
    int farthest = 0;
    for (int i = 0; i < count; i++) {
        walkers[i] = resume(run, analysis, &walks[i]);
        farthest = MAX(farthest, count_legs_to_go(run, &walkers[i]));
    }
    for (int to_go = farthest; to_go > 0; to_go--) {
        for (int i = 0; i < count; i++)
            if (count_legs_to_go(run, &walkers[i]) == to_go && !walk_leg(run, analysis, &walkers[i], error))
                return FALSE;
        if (farthest >= FEWEST_LEGS_REPORTED)
            rv_progress_report(run->progress, _(analysis->activity), 1 - (to_go - 1.0) / farthest);
    }
    for (int i = 0; i < count; i++)
        if (lies_before(&walkers[i], latest(&walkers[i])->to, run->frame))
            g_clear_pointer(&walks[i].checkpoint, rv_result_unref);
    return TRUE;
}
