#include "rv-sketch.h"

#include "rv-account.h"
#include "rv-evaluate.h"

/* The regular key frames either side stand for all that a frame leans on. */
static gboolean is_steady_quick(RvPlan *plan, RvCache *cache)
{
    const int interval = (int)rv_number_named(plan->settings, "shots.interval"),
              before = plan->frame / interval * interval;
    const RvLayerId id = rv_layer_named("settled");
    return rv_cache_has(cache, rv_fetched_key(rv_plan_add_at(plan, id, before), id.output)) &&
           (before == plan->frame ||
            rv_cache_has(
                cache, rv_fetched_key(
                           rv_plan_add_at(plan, id, MIN(before + interval, plan->source->extent.frames - 1)),
                           id.output)));
}

/* A video gets the network at a glance. A photo does without, because loading it is what takes the time. */
static RvPlan *make_sketch(RvPlan *plan, gboolean is_film)
{
    g_autoptr(RvSettings) settings = rv_settings_copy(plan->settings);
    g_auto(GStrv) assignments =
        g_strsplit(is_film ? "steady.enabled=false working.megapixels=0.06 features.patches=96 edges.radius=0"
                           : "network.model=none working.megapixels=0.06",
                   " ", -1);
    for (char **assignment = assignments; *assignment; assignment++)
        rv_settings_assign(settings, *assignment, NULL);
    const gboolean has_network = rv_step_needs_stage(
        rv_plan_add_at(plan, rv_layer_named("fusion"), plan->frame), rv_layer_named("network").stage);
    static const char *const spared[] = {"examples", "motion", "defocus"};
    for (gsize i = 0; has_network && i < (is_film ? G_N_ELEMENTS(spared) : 1); i++)
        rv_cue_set_muted(settings, settings, rv_layer_named(spared[i]).stage, TRUE);
    return rv_plan_new(settings, plan->source, plan->frame);
}

const RvStep *rv_sketch_step(RvPlan *plan, const RvStep *step, RvLayerId layer, double pixels, RvCache *cache)
{
    if (!step->stage->full_size || step->absence || rv_cache_has(cache, step->key))
        return NULL;
    const RvLayerId features = rv_layer_named("features");
    const gboolean is_film = rv_step_needs_stage(step, rv_layer_named("steady").stage);
    if (is_film ? is_steady_quick(plan, cache)
                : plan->source->is_video || !rv_step_needs_stage(step, features.stage) ||
                      rv_cache_has(cache, rv_plan_add_at(plan, features, plan->frame)->key))
        return NULL;
    if (!plan->sketch)
        plan->sketch = make_sketch(plan, is_film);
    const RvStep *sketch = rv_plan_add(plan->sketch, layer, pixels);
    return rv_step_makes(sketch, layer.output) ? sketch : NULL;
}
