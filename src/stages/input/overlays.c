#include "rv-overlays.h"
#include "rv-plan.h"
#include "rv-stages.h"
#include "rv-statistics.h"

enum { SEARCH };
/* In frames. No title is shown for less. */
enum { SEARCH_INTERVAL = 6 };

typedef struct {
    gboolean detect;
    float lead;
} Parameters;

typedef struct {
    RvOverlays found;
    float lead;
    gboolean rolls;
} Details;

static const RvParameter parameters[] = {
    {"detect", N_("Find overlays"),
     N_("Keeps subtitles, titles and logos out of the estimate, and sets each on one plane."),
     RV_FIELD(SWITCH, detect)},
    {"lead", N_("Distance in front"), N_("How much nearer that plane is than all that it covers."),
     RV_FIELD(NUMBER, lead), RV_RANGE(8, 0, 255), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {0},
};

static const RvDetailsType details_type = {.size = sizeof(Details)};

const RvOverlays *rv_overlays_of(const RvResult *overlays)
{
    const Details *details = rv_result_details(overlays, &details_type);
    return details && !details->found.is_card ? &details->found : NULL;
}

gboolean rv_is_title_card(const RvResult *overlays)
{
    const Details *details = rv_result_details(overlays, &details_type);
    return details && details->found.is_card;
}

void rv_flatten_overlays(const RvResult *overlays, RvImage *nearness)
{
    const Details *details = rv_result_details(overlays, &details_type);
    const RvImage *mask = details ? overlays->images[0] : NULL;
    for (int i = 0; mask && !details->found.is_card && i < details->found.count; i++) {
        const RvRect place = rv_region_pixels(details->found.places[i], nearness->width, nearness->height);
        g_autoptr(RvImage) covered = rv_image_cut(nearness, place);
        const float plane =
            details->rolls
                ? 1
                : rv_min(rv_quantile(covered->data, rv_image_area(covered), 0.995f) + details->lead, 1);
        const float across = (float)mask->width / (float)nearness->width;
        const float down = (float)mask->height / (float)nearness->height;
        for (int y = place.y; y < place.y + place.height; y++)
            for (int x = place.x; x < place.x + place.width; x++)
                if (rv_image_sample(mask, 0, ((float)x + 0.5f) * across - 0.5f,
                                    ((float)y + 0.5f) * down - 0.5f) > 0.5f)
                    rv_image_row(nearness, 0, y)[x] = plane;
    }
}

static gboolean needs_input(const RvPlanning *planning, int input G_GNUC_UNUSED)
{
    return ((const Parameters *)planning->parameters)->detect;
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    return ((const Parameters *)planning->parameters)->detect ||
           rv_fail(error, RV_ERROR_ABSENT, _("Overlays are not looked for"));
}

static gboolean are_same(const RvOverlays *a, const RvOverlays *b)
{
    gboolean same = a->count == b->count && a->is_card == b->is_card;
    for (int i = 0; same && i < a->count; i++)
        same = rv_region_equal(a->places[i], b->places[i]);
    return same;
}

/* What is the same in the searched frames either side is taken to be there between them too. */
static RvResult *find_search(const RvRun *run, GError **error)
{
    const int first = run->frame / SEARCH_INTERVAL * SEARCH_INTERVAL;
    const int last = MIN(first + SEARCH_INTERVAL, run->source->extent.frames - 1);
    if (run->frame == first || run->frame == last)
        return rv_run_fetch(run, SEARCH, run->frame, error);
    g_autoptr(RvResult) before = rv_run_fetch(run, SEARCH, first, error);
    g_autoptr(RvResult) after = before ? rv_run_fetch(run, SEARCH, last, error) : NULL;
    if (!after)
        return NULL;
    return are_same(rv_overlays_found_by(before), rv_overlays_found_by(after))
               ? g_steal_pointer(&before)
               : rv_run_fetch(run, SEARCH, run->frame, error);
}

/* How many lines of @before lie in @after at their own height, and how many higher or lower. */
static void count_moves(const RvOverlays *before, const RvOverlays *after, int *still, int *moved)
{
    const float tolerance = 0.006f, farthest = 0.2f;
    for (int i = 0; i < before->count; i++) {
        float least = INFINITY;
        for (int j = 0; j < after->count; j++) {
            const RvRegion a = before->places[i], b = after->places[j];
            if (fabsf(a.left - b.left) < tolerance && fabsf(a.right - b.right) < tolerance)
                least = rv_min(least, fabsf(a.top - b.top));
        }
        *still += least < tolerance;
        *moved += least >= tolerance && least < farthest;
    }
}

/* What credits cover changes all the time, and their plane must not. They are judged with the searched frames
 * around. */
static gboolean find_rolling(const RvRun *run, const RvOverlays *own, gboolean *rolls, GError **error)
{
    const int before = (run->frame - 1) / SEARCH_INTERVAL * SEARCH_INTERVAL;
    const int after = (run->frame / SEARCH_INTERVAL + 1) * SEARCH_INTERVAL;
    const int others[] = {before, MIN(after, run->source->extent.frames - 1)};
    for (int i = 0; i < 2 && !*rolls; i++) {
        g_autoptr(RvResult) other = rv_run_fetch(run, SEARCH, others[i], error);
        if (!other)
            return FALSE;
        int still = 0, moved = 0;
        count_moves(own, rv_overlays_found_by(other), &still, &moved);
        *rolls = moved > still;
    }
    return TRUE;
}

static gboolean run(RvRun *run, GError **error)
{
    g_autoptr(RvResult) search = find_search(run, error);
    if (!search)
        return FALSE;
    const RvOverlays *found = rv_overlays_found_by(search);
    run->result->images[0] = rv_image_ref(search->images[0]);
    if (found->count == 0 && !found->is_card)
        return TRUE;
    Details *details = rv_result_add_details(run->result, &details_type);
    *details = (Details){.found = *found, .lead = ((const Parameters *)run->parameters)->lead / RV_LEVELS};
    return found->is_card || find_rolling(run, found, &details->rolls, error);
}

const RvStageClass rv_overlays_class = {
    .id = "overlays",
    .title = N_("Overlays"),
    .summary = N_("Finds burned-in subtitles, titles and logos. The cues do not see them, and each is set on "
                  "one plane before what it covers. Titles on a plain ground lie on the screen."),
    .weakness = N_("Writing must be level and bright. A logo must stay through the whole video, while the "
                   "scene behind it changes."),
    .inputs =
        (const RvInput[]){{"overlay-search", .any_frame = TRUE, .window = {SEARCH_INTERVAL, SEARCH_INTERVAL}},
                          {0}},
    .outputs = (const RvOutput[]){{"mask", N_("Subtitles, titles and logos"), RV_KIND_MASK}, {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .needs_input = needs_input,
    .plan = plan,
    .run = run,
};
