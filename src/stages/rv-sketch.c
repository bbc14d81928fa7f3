#include "rv-sketch.h"

#include "rv-cues.h"
#include "rv-evaluate.h"

/* A regular key frame stands for the frames around it. */
static RvReadiness readiness_at(const RvPlan *model, int key_frame)
{
    const int interval = (int)rv_settings_number(model->settings, rv_parameters()->shots.interval),
              end = model->source->extent.frames - 1;
    g_autoptr(RvPlan) plan = rv_plan_new(model->settings, model->source, MIN(key_frame, end));
    return (RvReadiness){rv_fetched_key(rv_plan_add_at(plan, rv_layers()->settled, plan->frame), 0),
                         MAX(plan->frame - interval / 2, 0), MIN(plan->frame + interval / 2, end)};
}

RvReadiness rv_readiness_of(const RvStep *step)
{
    const int interval = (int)rv_settings_number(step->plan->settings, rv_parameters()->shots.interval);
    return rv_step_needs_stage(step, rv_layers()->steady.stage)
               ? readiness_at(step->plan, (step->frame + interval / 2) / interval * interval)
               : (RvReadiness){step->key, step->frame, step->frame};
}

static gboolean is_steady_quick(const RvPlan *plan, RvCache *cache)
{
    const int interval = (int)rv_settings_number(plan->settings, rv_parameters()->shots.interval),
              before = plan->frame / interval * interval;
    return rv_cache_has(cache, readiness_at(plan, before).key) &&
           (before == plan->frame || rv_cache_has(cache, readiness_at(plan, before + interval).key));
}

/* A video gets the network at a glance. A photo does without, because loading it is what takes the time. */
static RvPlan *make_sketch(RvPlan *plan, gboolean is_film)
{
    g_autoptr(RvSettings) settings = rv_settings_copy(plan->settings);
    const RvParameters *p = rv_parameters();
    const RvLayers *layers = rv_layers();
    rv_settings_set_number(settings, p->working.megapixels, 0.06);
    rv_settings_set(settings, p->working.effort, "standard");
    if (is_film) {
        rv_settings_set_number(settings, p->steady.enabled, FALSE);
        rv_cue_set_on(settings, settings, layers->turned.stage, FALSE);
        rv_cue_set_on(settings, settings, layers->coarse.stage, FALSE);
        rv_settings_set_number(settings, p->features.patches, 96);
        rv_settings_set_number(settings, p->features.second_look, 0);
        rv_settings_set_number(settings, p->edges.radius, 0);
    } else {
        rv_settings_set(settings, p->network.model, "none");
    }
    const gboolean has_network =
        rv_step_needs_stage(rv_plan_add_at(plan, layers->fusion, plan->frame), layers->network.stage);
    if (has_network)
        rv_cue_set_on(settings, settings, layers->examples.stage, FALSE);
    if (has_network && is_film) {
        rv_cue_set_on(settings, settings, layers->motion.stage, FALSE);
        rv_cue_set_on(settings, settings, layers->defocus.stage, FALSE);
    }
    return rv_plan_new(settings, plan->source, plan->frame);
}

const RvStep *rv_sketch_step(RvPlan *plan, const RvStep *step, RvLayerId layer, double pixels, RvCache *cache)
{
    if (!step->stage->class->full_size || step->absence || rv_cache_has(cache, step->key))
        return NULL;
    const RvLayerId features = rv_layers()->features;
    const gboolean is_film = rv_step_needs_stage(step, rv_layers()->steady.stage);
    if (is_film ? is_steady_quick(plan, cache)
                : plan->source->is_video || !rv_step_needs_stage(step, features.stage) ||
                      rv_cache_has(cache, rv_plan_add_at(plan, features, plan->frame)->key))
        return NULL;
    if (!plan->sketch)
        plan->sketch = make_sketch(plan, is_film);
    const RvStep *sketch = rv_plan_add(plan->sketch, layer, pixels);
    return rv_step_makes(sketch, layer.output) ? sketch : NULL;
}
