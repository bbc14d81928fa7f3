#include "rv-tracker.h"

#include "rv-plan.h"
#include "rv-shots.h"

typedef struct Anchor Anchor;
struct Anchor {
    const RvTracker *tracker;
    int frame;
    const Anchor *parent; /* The nearest of those that were made before it, or NULL. */
    const Anchor *root;   /* The first of all. */
    RvKey start_key;      /* Of all that it leans on. */
    RvKey key;            /* Of that and its own prompts. */
};

static RvImage *find_mask(const RvRun *run, const Anchor *anchor, float *uncertainty, GError **error);

static const Anchor *find_nearest(const Anchor *anchors, int frame)
{
    const Anchor *nearest = NULL;
    for (const Anchor *anchor = anchors; anchor->tracker; anchor++)
        if (!nearest || abs(anchor->frame - frame) < abs(nearest->frame - frame))
            nearest = anchor;
    return nearest;
}

/* In the order in which they were made. Ends with an empty entry. */
static Anchor *list_anchors(const RvRun *run, const RvTracker *tracker)
{
    Anchor *anchors = g_new0(Anchor, tracker->prompts->len + 1), *end = anchors;
    for (guint i = 0; i < tracker->prompts->len; i++) {
        const RvPrompt *prompt = &g_array_index(tracker->prompts, RvPrompt, i);
        Anchor *anchor = (Anchor *)find_nearest(anchors, prompt->frame);
        if (!anchor || anchor->frame != prompt->frame) {
            *end = (Anchor){.tracker = tracker, .frame = prompt->frame, .parent = anchor, .root = anchors};
            anchor = end++;
        }
        rv_key_add(&anchor->key, prompt, sizeof *prompt);
    }
    RvKey circumstances = rv_key_for_work("anchor", run->source);
    rv_key_add(&circumstances, &tracker->options, sizeof tracker->options);
    rv_key_add_number(&circumstances, rv_run_key_of_input(run, tracker->shots));
    for (Anchor *anchor = anchors; anchor < end; anchor++) {
        anchor->start_key = anchor->parent ? anchor->parent->key : circumstances;
        rv_key_add_number(&anchor->key, anchor->start_key);
    }
    return anchors;
}

/* The last box on its frame, if there is one, and then the clicks. */
static GArray *list_prompts(const Anchor *anchor)
{
    GArray *own = g_array_new(FALSE, FALSE, sizeof(RvPrompt));
    const RvPrompt *box = NULL;
    for (guint i = 0; i < anchor->tracker->prompts->len; i++) {
        const RvPrompt *prompt = &g_array_index(anchor->tracker->prompts, RvPrompt, i);
        if (prompt->frame == anchor->frame && prompt->kind == RV_PROMPT_BOX)
            box = prompt;
        else if (prompt->frame == anchor->frame)
            g_array_append_vals(own, prompt, 1);
    }
    return box ? g_array_prepend_vals(own, box, 1) : own;
}

/* After the first @count of @prompts. Each is cached, so that a further click costs one answer of the
 * network. */
static RvResult *sight(const RvRun *run, const Anchor *anchor, const RvPrompt *prompts, int count,
                       GError **error)
{
    const RvRun there = rv_run_at(run, anchor->frame);
    RvKey key = anchor->start_key;
    rv_key_add(&key, prompts, count * sizeof *prompts);
    RvResult *known = rv_run_recall_stored(&there, key, &rv_sighting_type, RV_KEEP_ON_DISK);
    if (known)
        return known;
    g_autoptr(RvImage) before = NULL;
    if (count > 1) {
        g_autoptr(RvResult) earlier = sight(run, anchor, prompts, count - 1, error);
        if (!earlier)
            return NULL;
        before = rv_mask_unpack(&rv_sighting_of(earlier)->mask, run->source);
    } else if (anchor->parent && prompts->kind != RV_PROMPT_BOX &&
               !(before = find_mask(&there, anchor->parent, &(float){0}, error))) {
        return NULL;
    }
    return rv_run_remember(&there, key, rv_sight_by_prompts(run, prompts, count, before, error),
                           RV_KEEP_ON_DISK, error);
}

static RvResult *find_sighting(const RvRun *run, const Anchor *anchor, GError **error)
{
    g_autoptr(GArray) prompts = list_prompts(anchor);
    return sight(run, anchor, (gconstpointer)prompts->data, (int)prompts->len, error);
}

static gboolean advance(const RvRun *run, const RvWalk *walk, const void *previous, void *checkpoint,
                        GError **error)
{
    const Anchor *anchor = walk->context;
    RvCheckpoint *leg = checkpoint;
    const int beyond = leg->to + leg->direction;
    RvSpan shot = {MIN(leg->from, beyond), MAX(leg->from, beyond)};
    if (!rv_narrow_to_shot(run, walk->input, leg->from, &shot, error))
        return FALSE;
    leg->is_last = beyond < shot.first || beyond > shot.last;
    leg->to = CLAMP(leg->to, shot.first, shot.last);
    g_autoptr(RvResult) own = find_sighting(run, anchor, error);
    g_autoptr(RvResult) root = NULL;
    if (!own)
        root = NULL;
    else if (anchor->parent)
        root = find_sighting(run, anchor->root, error);
    else
        root = rv_result_ref(own);
    return root && rv_leg_follow(run, walk->input + 1, &anchor->tracker->options, own, root, previous,
                                 checkpoint, error);
}

static RvImage *find_mask(const RvRun *run, const Anchor *anchor, float *uncertainty, GError **error)
{
    static const RvAnalysis tracking = {.id = "tracking",
                                        .activity = N_("Following the objects"),
                                        .details = &rv_leg_type,
                                        .advance = advance};
    if (anchor->frame == run->frame) {
        g_autoptr(RvResult) sighting = find_sighting(run, anchor, error);
        *uncertainty = 0;
        return sighting ? rv_mask_unpack(&rv_sighting_of(sighting)->mask, run->source) : NULL;
    }
    RvWalk walk = {.origin = anchor->frame,
                   .seed = &anchor->key,
                   .seed_size = sizeof anchor->key,
                   .input = anchor->tracker->shots,
                   .context = anchor};
    const gboolean done = rv_run_analyse(run, &tracking, &walk, 1, error);
    g_autoptr(RvResult) checkpoint = walk.checkpoint;
    if (!done)
        return NULL;
    const RvLeg *leg = rv_result_details(checkpoint, &rv_leg_type);
    const int index = abs(run->frame - leg->leg.from) - 1;
    *uncertainty = leg->uncertainties[index];
    return rv_mask_unpack(&leg->masks[index], run->source);
}

RvKey rv_tracker_key(const RvRun *run, const RvTracker *tracker)
{
    g_autofree Anchor *anchors = list_anchors(run, tracker);
    return find_nearest(anchors, run->frame)->key;
}

RvImage *rv_tracker_find(const RvRun *run, const RvTracker *tracker, float *uncertainty, GError **error)
{
    g_autofree Anchor *anchors = list_anchors(run, tracker);
    return find_mask(run, find_nearest(anchors, run->frame), uncertainty, error);
}
