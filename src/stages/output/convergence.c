#include "rv-instances.h"
#include "rv-output-details.h"
#include "rv-silhouette.h"
#include "rv-stages.h"

enum { FOCUS, OWN_DEPTH, MASKS, DEPTH };
/* In frames: how long the convergence waits for an object that is out of sight, and when it has let go. */
enum { PATIENCE = 50, GIVEN_UP = 100 };

/* Where an object was last or is next seen. */
typedef struct {
    int distance; /* GIVEN_UP if nowhere. */
    float nearness, spread;
} Sight;

static const RvDetailsType pull_type = {.size = sizeof(RvPull)};

const RvPull *rv_convergence_pull_of(const RvResult *convergence)
{
    return rv_result_details(convergence, &pull_type);
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    return planning->inputs[FOCUS] || rv_fail(error, RV_ERROR_ABSENT, _("No object is kept on the screen"));
}

static Sight measure_under(const RvImage *mask, const RvImage *depth, int distance)
{
    g_autoptr(RvImage) small = rv_image_resize_like(depth, mask);
    double sum = 0, squares = 0, total = 1e-30;
    for (gsize i = 0; i < rv_image_area(mask); i++) {
        const float weight = rv_square(rv_max(mask->data[i] - 0.5f, 0));
        sum += weight * small->data[i];
        squares += weight * rv_square(small->data[i]);
        total += weight;
    }
    const double mean = sum / total;
    return (Sight){distance, (float)mean, (float)sqrt(fmax(squares / total - mean * mean, 0))};
}

static gboolean look_for(const RvRun *run, int id, int direction, Sight *sight, GError **error)
{
    *sight = (Sight){.distance = GIVEN_UP};
    for (int distance = 0; distance < GIVEN_UP; distance++) {
        const int frame = run->frame + distance * direction;
        if (frame < 0 || frame >= run->source->extent.frames)
            break;
        g_autoptr(RvResult) objects = rv_run_fetch(run, MASKS, frame, error);
        const int index = rv_instances_find(objects, id);
        if (index < 0)
            return objects != NULL;
        const RvImage mask = rv_image_view(objects->images[0], index);
        if (rv_silhouette_bounds(&mask, 0.9f, 0).width == 0)
            continue;
        g_autoptr(RvImage) depth = distance == 0 ? rv_image_ref(run->images[OWN_DEPTH])
                                                 : rv_run_fetch_image(run, DEPTH, frame, error);
        if (depth)
            *sight = measure_under(&mask, depth, distance);
        return depth != NULL;
    }
    return TRUE;
}

/* While an object is hidden, its depth goes from where it was to where it will be. */
static gboolean find_pull(const RvRun *run, const RvInstance *instance, RvPull *pull, GError **error)
{
    Sight before, after = {0};
    if (!look_for(run, instance->id, -1, &before, error) ||
        (before.distance > 0 && !look_for(run, instance->id, 1, &after, error)))
        return FALSE;
    if (before.distance == 0) {
        *pull = (RvPull){before.nearness, instance->shape.converge, before.spread};
        return TRUE;
    }
    const float holds_before = 1 - rv_smoothstep(PATIENCE, GIVEN_UP, (float)before.distance);
    const float holds_after = 1 - rv_smoothstep(PATIENCE, GIVEN_UP, (float)after.distance);
    const float earlier = holds_before / (float)before.distance, later = holds_after / (float)after.distance;
    const float progress = later / (earlier + later + 1e-20f);
    *pull = (RvPull){rv_mix(before.nearness, after.nearness, progress),
                     instance->shape.converge * rv_max(holds_before, holds_after),
                     rv_mix(before.spread, after.spread, progress)};
    return TRUE;
}

static gboolean run(RvRun *run, GError **error)
{
    const GArray *instances = rv_instances_of(run->inputs[FOCUS]);
    float sum = 0, spread = 0, total = 0;
    for (guint i = 0; i < instances->len; i++) {
        const RvInstance *instance = &g_array_index(instances, RvInstance, i);
        RvPull pull = {0};
        if (instance->shape.converge > 0 && !find_pull(run, instance, &pull, error))
            return FALSE;
        sum += pull.strength * pull.nearness;
        spread += pull.strength * pull.spread;
        total += pull.strength;
    }
    const RvPull pull = {sum / (total + 1e-20f), rv_min(total, 1), spread / (total + 1e-20f)};
    *(RvPull *)rv_result_add_details(run->result, &pull_type) = pull;
    RvImage *screen = run->result->images[0] =
        rv_image_resize_like(run->images[OWN_DEPTH], run->images[FOCUS]);
    for (gsize i = 0; i < rv_image_area(screen); i++)
        screen->data[i] = pull.strength * rv_decay(rv_square((screen->data[i] - pull.nearness) / 0.04f));
    return TRUE;
}

const RvStageClass rv_convergence_class = {
    .id = "convergence",
    .title = N_("Convergence"),
    .summary = N_("Puts the screen at the mean depth of the objects that are to stay on it."),
    .weakness = N_("An object that moves fast in depth makes all the rest move the other way."),
    .inputs = (const RvInput[]){{"shaping.focus"},
                                {"depth.nearness"},
                                {"objects.masks", .any_frame = TRUE},
                                {"depth.nearness", .any_frame = TRUE},
                                {0}},
    .outputs = (const RvOutput[]){{"screen", N_("On the screen"), RV_KIND_MASK}, {0}},
    .full_size = TRUE,
    .plan = plan,
    .run = run,
};
