#include "rv-layer-stream.h"

#include "rv-networks.h"

struct RvLayerStream {
    const RvEvaluator *evaluator;
    RvPlan *model;
    RvWantedLayer *layers;
    int count, first, last;
    int last_scouted; /* The last frames lean on key frames after them. */
    RvFrameWork work;
    RvStream *stream;
};

static int frame_at(gint64 position, gconstpointer data)
{
    const RvLayerStream *self = data;
    return position <= self->last_scouted - self->first ? self->first + (int)position : -1;
}

static RvPlan *plan_frame(const RvLayerStream *self, const RvPlan *model, int frame)
{
    RvPlan *plan = rv_plan_new(model->settings, model->source, frame);
    for (int i = 0; i < self->count; i++)
        rv_plan_add(plan, self->layers[i].id, self->layers[i].pixels);
    return plan;
}

static void make(RvVisit *visit, gint64 position G_GNUC_UNUSED, int frame, gpointer data)
{
    const RvLayerStream *self = data;
    if (frame > self->last)
        return;
    g_autoptr(RvPlan) plan = plan_frame(self, self->model, frame);
    const RvEvaluator evaluator = rv_visit_begin(visit, plan);
    for (const RvWantedLayer *layer = self->layers; layer < self->layers + self->count; layer++) {
        if (layer->step > 1 && frame % layer->step != 0)
            continue;
        const RvStep *step = rv_plan_add(plan, layer->id, layer->pixels);
        rv_result_unref(layer->is_enough ? rv_evaluate_output(&evaluator, step, layer->id.output, NULL)
                                         : rv_evaluate(&evaluator, step, NULL));
    }
    if (self->work.function)
        self->work.function(&evaluator, plan, self->work.data);
}

static void scout(RvVisit *visit, gint64 position, int frame, gpointer data)
{
    const RvLayerStream *self = data;
    g_autoptr(RvPlan) plan = rv_plan_new(self->model->settings, self->model->source, frame);
    const RvEvaluator evaluator = rv_visit_begin(visit, self->model);
    /* Meanwhile the others decode the first frames, and find their cuts. */
    if (position == 0 && !rv_depth_is_ready(&evaluator, plan, frame) &&
        rv_step_needs_stage(rv_plan_add_at(plan, rv_layers()->fusion, frame), rv_layers()->features.stage))
        rv_networks_preload();
    rv_scout_key_frame(&evaluator, plan);
}

RvLayerStream *rv_layer_stream_start(const RvEvaluator *evaluator, const RvPlan *model,
                                     const RvWantedLayer *layers, int count, int first, int last,
                                     RvFrameWork work)
{
    RvLayerStream *self = g_new(RvLayerStream, 1);
    *self = (RvLayerStream){.evaluator = evaluator,
                            .layers = g_memdup2(layers, count * sizeof *layers),
                            .count = count,
                            .first = first,
                            .last = last,
                            .work = work};
    self->model = plan_frame(self, model, first);
    const int lead = rv_key_frame_lead(self->model);
    self->last_scouted = MAX(MIN(last + lead, model->source->extent.frames - 1), last);
    /* With less, a draft's makers catch up with the scouts and wait for the network. */
    const int least_lead =
        2 * (int)rv_settings_number(self->model->settings, rv_parameters()->shots.interval) + 2;
    const RvStreamJob job = {.source = model->source,
                             .stride = 1,
                             .frame_at = frame_at,
                             .make = make,
                             .scout = lead >= 0 ? scout : NULL,
                             .scout_lead = MAX(lead, least_lead),
                             .is_led = TRUE,
                             .data = self};
    self->stream = rv_stream_start(evaluator->cache, rv_stream_budget(model->settings), &job);
    return self;
}

void rv_layer_stream_free(RvLayerStream *stream)
{
    rv_stream_free(stream->stream);
    rv_plan_unref(stream->model);
    g_free(stream->layers);
    g_free(stream);
}

RvPlan *rv_layer_stream_reach(RvLayerStream *stream, int frame, RvEvaluator *evaluator)
{
    RvPlan *plan = plan_frame(stream, stream->model, frame);
    *evaluator = rv_visit_begin(rv_stream_lead(stream->stream, frame - stream->first), plan);
    evaluator->progress = stream->evaluator->progress;
    return plan;
}
