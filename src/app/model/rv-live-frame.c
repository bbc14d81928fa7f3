#include "rv-live-frame.h"

#include "rv-formats.h"
#include "rv-hand-grades.h"
#include "rv-limits.h"
#include "rv-output-details.h"
#include "rv-parallel.h"

/* What one processor can give a plate at a video's rate. */
static const double plate_pixels_for_each_thread = 5e5;

typedef enum { DRAFT, FINISHED_DEPTH, FINISHED } Finish;

static RvPlan *plan_frame(const RvSource *source, const RvLiveOrder *order, int frame, Finish finish)
{
    const RvParameters *p = rv_parameters();
    g_autoptr(RvSettings) settings = rv_settings_copy(order->settings);
    if (finish != FINISHED)
        rv_settings_limit(settings, RV_LIMITS_NO_PLATE);
    if (order->lacks_objects) {
        rv_settings_set(settings, p->objects.list, "");
        rv_settings_set(settings, p->shaping.keys, "");
    }
    if (finish == DRAFT) {
        rv_settings_set(settings, p->working.effort, "draft");
        rv_settings_limit(settings, RV_LIMITS_PLAYBACK);
    }
    return rv_plan_new(settings, source, frame);
}

static const RvStep *step_for(RvPlan *plan, const RvLiveOrder *order, RvLayerId id)
{
    return rv_plan_add_sized(plan, id, plan->frame, order->width, order->height);
}

/* The plate borrows from the frames around, so it has to wait for their depth too. */
static Finish choose_finish(RvVisit *visit, const RvSource *source, const RvLiveOrder *order, int frame)
{
    g_autoptr(RvPlan) plan = plan_frame(source, order, frame, FINISHED);
    const RvEvaluator evaluator = rv_visit_begin(visit, plan);
    if (!rv_depth_is_ready(&evaluator, plan, frame))
        return DRAFT;
    if ((double)order->width * order->height > plate_pixels_for_each_thread * rv_parallel_threads())
        return FINISHED_DEPTH;
    const int window = (int)rv_settings_number(plan->settings, rv_parameters()->fill.window);
    const gboolean has_all =
        rv_depth_is_ready(&evaluator, plan, MAX(frame - window, 0)) &&
        rv_depth_is_ready(&evaluator, plan, MIN(frame + window, source->extent.frames - 1));
    return has_all ? FINISHED : FINISHED_DEPTH;
}

static gboolean suits_gpu(RvPlan *plan, const RvLiveOrder *order)
{
    const gboolean has_plate =
        rv_settings_number(plan->settings, rv_parameters()->stereo.fill) == RV_FILL_PLATE;
    return order->has_gpu && !has_plate && plan->source->reader->planes &&
           rv_format_chosen(plan->settings)->kind == RV_FORMAT_PAIR &&
           !rv_source_has(plan->source, RV_TRAIT_SPHERE) &&
           step_for(plan, order, rv_layers()->subtitles)->absence;
}

float rv_sway_at(double seconds)
{
    static const double period = 3.5;
    return (float)sin(2 * G_PI * seconds / period);
}

static RvLayer *make_wiggle(const RvLiveFrame *live, const RvPlan *plan)
{
    const RvFraming framing = rv_framing_at(plan->settings, live->frame, &live->advice);
    const RvStereoPair pair = {
        .picture = live->picture->picture,
        .nearness = live->rendered->image,
        .rig = rv_stereo_rig_for(plan->settings, framing, live->rendered->image, &live->place)};
    g_autoptr(RvPicture) view =
        rv_stereo_wiggle_view(pair, rv_sway_at(rv_source_time(plan->source, live->frame)));
    return rv_layer_new(RV_KIND_COLOUR, NULL, view, RV_WHOLE);
}

RvLiveFrame *rv_live_frame_make(RvVisit *visit, const RvSource *source, const RvLiveOrder *order, int frame)
{
    const RvLayers *layers = rv_layers();
    const Finish finish = choose_finish(visit, source, order, frame);
    RvLiveFrame *live = g_new(RvLiveFrame, 1);
    *live = (RvLiveFrame){.frame = frame,
                          .is_draft = finish == DRAFT || order->lacks_objects,
                          .place = {0, 0, order->width, order->height}};
    g_autoptr(RvPlan) plan = plan_frame(source, order, frame, finish);
    const gboolean wants_eyes = order->wants_stereo && !suits_gpu(plan, order);
    const RvStep *depth_step = step_for(plan, order, layers->depth);
    const RvStep *picture_step = step_for(plan, order, layers->source);
    const gboolean is_graded = rv_is_graded(plan->settings, source);
    const RvLayerId advisor = is_graded ? layers->grade : layers->convergence;
    const RvStep *last_step = step_for(plan, order, wants_eyes ? layers->stereo : advisor);
    const RvEvaluator evaluator = rv_visit_begin(visit, plan);
    g_autoptr(RvResult) depth = rv_evaluate(&evaluator, depth_step, NULL);
    g_autoptr(RvResult) picture =
        depth ? rv_evaluate_output(&evaluator, picture_step, layers->source.output, NULL) : NULL;
    if (!picture)
        return live;
    g_autoptr(RvResult) stereo = wants_eyes ? rv_evaluate(&evaluator, last_step, NULL) : NULL;
    g_autoptr(RvResult) advised = wants_eyes ? NULL : rv_evaluate(&evaluator, last_step, NULL);
    if (wants_eyes ? !stereo : is_graded && !advised)
        return live;
    live->picture = rv_result_layer(picture, layers->source, NULL);
    live->nearness = rv_result_layer(depth, layers->depth, NULL);
    live->stereo = stereo ? rv_result_layer(stereo, layers->stereo, NULL) : NULL;
    live->place = rv_depth_place_of(depth) ? *rv_depth_place_of(depth) : live->place;
    live->rendered =
        is_graded && advised ? rv_result_layer(advised, advisor, NULL) : rv_layer_ref(live->nearness);
    live->advice = is_graded ? rv_advice_of(advised, NULL) : rv_advice_of(NULL, advised);
    live->wiggle = order->wants_wiggle ? make_wiggle(live, plan) : NULL;
    return live;
}

void rv_live_frame_free(RvLiveFrame *live)
{
    rv_layer_unref(live->picture);
    rv_layer_unref(live->nearness);
    rv_layer_unref(live->rendered);
    rv_layer_unref(live->stereo);
    rv_layer_unref(live->wiggle);
    g_free(live);
}

void rv_live_frame_scout(RvVisit *visit, const RvSource *source, const RvLiveOrder *order, int frame)
{
    if (frame % (int)rv_settings_number(order->settings, rv_parameters()->shots.interval) != 0 ||
        choose_finish(visit, source, order, frame) != DRAFT)
        return;
    g_autoptr(RvPlan) plan = plan_frame(source, order, frame, DRAFT);
    if (!rv_step_needs_stage(step_for(plan, order, rv_layers()->depth), rv_layers()->steady.stage))
        return;
    const RvEvaluator evaluator = rv_visit_begin(visit, plan);
    rv_scout_key_frame(&evaluator, plan);
}
