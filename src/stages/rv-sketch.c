#include "rv-sketch.h"

#include "rv-account.h"
#include "rv-evaluate.h"

/* A regular key frame stands for the frames around it. */
static RvReadiness readiness_at(const RvPlan *model, int key_frame)
{
    const int interval = (int)rv_number_named(model->settings, "shots.interval"),
              end = model->source->extent.frames - 1;
    g_autoptr(RvPlan) plan = rv_plan_new(model->settings, model->source, MIN(key_frame, end));
    return (RvReadiness){rv_fetched_key(rv_plan_add_at(plan, rv_layer_named("settled"), plan->frame), 0),
                         MAX(plan->frame - interval / 2, 0), MIN(plan->frame + interval / 2, end)};
}

RvReadiness rv_readiness_of(const RvStep *step)
{
    const int interval = (int)rv_number_named(step->plan->settings, "shots.interval");
    return rv_step_needs_stage(step, rv_layer_named("steady").stage)
               ? readiness_at(step->plan, (step->frame + interval / 2) / interval * interval)
               : (RvReadiness){step->key, step->frame, step->frame};
}

static gboolean is_steady_quick(const RvPlan *plan, RvCache *cache)
{
    const int interval = (int)rv_number_named(plan->settings, "shots.interval"),
              before = plan->frame / interval * interval;
    return rv_cache_has(cache, readiness_at(plan, before).key) &&
           (before == plan->frame || rv_cache_has(cache, readiness_at(plan, before + interval).key));
}

/* A video gets the network at a glance. A photo does without, because loading it is what takes the time. */
static RvPlan *make_sketch(RvPlan *plan, gboolean is_film)
{
    g_autoptr(RvSettings) settings = rv_settings_copy(plan->settings);
    g_auto(GStrv) assignments =
        g_strsplit(is_film ? "steady.enabled=false working.megapixels=0.06 features.patches=96 "
                             "features.second-look=0 edges.radius=0"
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
