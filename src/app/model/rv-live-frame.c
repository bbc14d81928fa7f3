#include "rv-live-frame.h"

#include "rv-formats.h"

static RvPlan *plan_frame(const RvSource *source, const RvLiveOrder *order, int frame, gboolean is_draft)
{
    const RvParameters *p = rv_parameters();
    g_autoptr(RvSettings) settings = rv_settings_copy(order->settings);
    if (rv_settings_number(settings, p->stereo.fill) == RV_FILL_PLATE)
        rv_settings_set_number(settings, p->stereo.fill, RV_FILL_BLEND);
    if (order->lacks_objects) {
        rv_settings_set(settings, p->objects.list, "");
        rv_settings_set(settings, p->shaping.keys, "");
    }
    if (is_draft) {
        /* Fast action must cost no more than any other, and the first frame must come soon. */
        rv_settings_set(settings, p->working.effort, "draft");
        rv_settings_set_number(settings, p->shots.failure, 100);
        rv_settings_set_number(settings, p->settled.window, 1);
    }
    return rv_plan_new(settings, source, frame);
}

static gboolean is_finished(RvCache *cache, const RvSource *source, const RvLiveOrder *order, int frame)
{
    g_autoptr(RvPlan) plan = plan_frame(source, order, frame, FALSE);
    return rv_depth_is_ready(cache, plan);
}

static const RvStep *step_for(RvPlan *plan, const RvLiveOrder *order, RvLayerId id)
{
    return rv_plan_add_sized(plan, id, plan->frame, order->width, order->height);
}

static RvResult *evaluate(RvCache *cache, RvPlan *plan, const RvLiveOrder *order, RvLayerId id)
{
    return rv_evaluate(&(RvEvaluator){.cache = cache}, step_for(plan, order, id), NULL);
}

static gboolean suits_gpu(RvPlan *plan, const RvLiveOrder *order, const RvPicture *picture)
{
    return order->has_gpu && rv_format_chosen(plan->settings)->kind == RV_FORMAT_PAIR &&
           !picture->has_alpha && !rv_source_has(plan->source, RV_TRAIT_SPHERE) &&
           step_for(plan, order, rv_layers()->subtitles)->absence;
}

RvLiveFrame *rv_live_frame_make(RvCache *cache, const RvSource *source, const RvLiveOrder *order, int frame)
{
    const RvLayers *layers = rv_layers();
    const gboolean is_draft = !is_finished(cache, source, order, frame);
    RvLiveFrame *live = g_new(RvLiveFrame, 1);
    *live = (RvLiveFrame){.frame = frame,
                          .is_draft = is_draft || order->lacks_objects,
                          .place = {0, 0, order->width, order->height}};
    g_autoptr(RvPlan) plan = plan_frame(source, order, frame, is_draft);
    g_autoptr(RvResult) depth = evaluate(cache, plan, order, layers->depth);
    g_autoptr(RvResult) picture = depth ? evaluate(cache, plan, order, layers->source) : NULL;
    if (!picture)
        return live;
    const gboolean wants_eyes = order->wants_stereo && !suits_gpu(plan, order, picture->pictures[0]);
    g_autoptr(RvResult) stereo = wants_eyes ? evaluate(cache, plan, order, layers->stereo) : NULL;
    g_autoptr(RvResult) convergence = wants_eyes ? NULL : evaluate(cache, plan, order, layers->convergence);
    if (wants_eyes && !stereo)
        return live;
    live->picture = rv_result_layer(picture, layers->source, NULL);
    live->nearness = rv_result_layer(depth, layers->depth, NULL);
    live->stereo = stereo ? rv_result_layer(stereo, layers->stereo, NULL) : NULL;
    live->place = rv_depth_place_of(depth) ? *rv_depth_place_of(depth) : live->place;
    live->pull = convergence ? *rv_convergence_pull_of(convergence) : live->pull;
    return live;
}

void rv_live_frame_free(RvLiveFrame *live)
{
    rv_layer_unref(live->picture);
    rv_layer_unref(live->nearness);
    rv_layer_unref(live->stereo);
    g_free(live);
}

void rv_live_frame_scout(RvCache *cache, const RvSource *source, const RvLiveOrder *order, int frame)
{
    if (frame % (int)rv_settings_number(order->settings, rv_parameters()->shots.interval) != 0 ||
        is_finished(cache, source, order, frame))
        return;
    g_autoptr(RvPlan) plan = plan_frame(source, order, frame, TRUE);
    if (rv_step_needs_stage(step_for(plan, order, rv_layers()->depth), rv_layers()->steady.stage))
        rv_prepare_if_key_frame(&(RvEvaluator){.cache = cache}, plan, NULL);
}
