#include "rv-sketch.h"

#include "rv-cues.h"
#include "rv-evaluate.h"
#include "rv-limits.h"

/* A regular key frame stands for the frames around it. */
static gboolean is_key_frame_made(const RvPlan *model, int key_frame, RvCache *cache)
{
    g_autoptr(RvPlan) plan =
        rv_plan_new(model->settings, model->source, MIN(key_frame, model->source->extent.frames - 1));
    return rv_cache_has(cache, rv_fetched_key(rv_plan_add_at(plan, rv_layers()->settled, plan->frame), 0));
}

static gboolean is_steady_quick(const RvPlan *plan, RvCache *cache)
{
    const int interval = (int)rv_settings_number(plan->settings, rv_parameters()->shots.interval);
    const int before = plan->frame / interval * interval;
    return is_key_frame_made(plan, before, cache) &&
           (before == plan->frame || is_key_frame_made(plan, before + interval, cache));
}

/* A video gets the network at a glance. A photo does without, because loading it is what takes the time. */
static RvPlan *make_sketch(RvPlan *plan, gboolean is_video)
{
    g_autoptr(RvSettings) settings = rv_settings_copy(plan->settings);
    const RvLayers *layers = rv_layers();
    rv_settings_set(settings, rv_parameters()->working.effort, "standard");
    rv_settings_limit(settings, is_video ? RV_LIMITS_VIDEO_SKETCH : RV_LIMITS_PHOTO_SKETCH);
    if (is_video)
        rv_cue_set_on(settings, settings, layers->turned.stage, FALSE);
    else
        rv_settings_set(settings, rv_parameters()->network.model, "none");
    const gboolean has_network =
        rv_step_needs_stage(rv_plan_add_at(plan, layers->fusion, plan->frame), layers->network.stage);
    if (has_network)
        rv_cue_set_on(settings, settings, layers->examples.stage, FALSE);
    if (has_network && is_video) {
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
    const gboolean is_video = rv_step_needs_stage(step, rv_layers()->steady.stage);
    if (is_video ? is_steady_quick(plan, cache)
                 : plan->source->is_video || !rv_step_needs_stage(step, features.stage) ||
                       rv_cache_has(cache, rv_plan_add_at(plan, features, plan->frame)->key))
        return NULL;
    if (!plan->sketch)
        plan->sketch = make_sketch(plan, is_video);
    const RvStep *sketch = rv_plan_add(plan->sketch, layer, pixels);
    return rv_step_makes(sketch, layer.output) ? sketch : NULL;
}

const RvStep *rv_step_without_plate(RvPlan *plan, const RvStep *step, RvLayerId layer, RvCache *cache)
{
    const RvLayerId fill = rv_layers()->fill;
    if (layer.stage != rv_layers()->stereo.stage || !rv_step_needs_stage(step, fill.stage) ||
        rv_cache_has(cache, step->key) || rv_cache_has(cache, rv_step_find_stage(step, fill.stage)->key))
        return step;
    if (!plan->without_plate) {
        g_autoptr(RvSettings) settings = rv_settings_copy(plan->settings);
        rv_settings_limit(settings, RV_LIMITS_NO_PLATE);
        plan->without_plate = rv_plan_new(settings, plan->source, plan->frame);
    }
    return rv_plan_add_sized(plan->without_plate, layer, plan->frame, step->width, step->height);
}
