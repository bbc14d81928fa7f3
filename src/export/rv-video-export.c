#include "rv-video-export.h"

#include "rv-depth-script.h"
#include "rv-export-inventory.h"
#include "rv-frame-sink.h"
#include "rv-layer-stream.h"
#include "rv-numbering.h"
#include "rv-recipe.h"

static RvFrameSink *open_sink(const RvPlan *model, const RvExport *export, const RvFrameRun *run,
                              GError **error)
{
    g_autoptr(RvPlan) plan = rv_plan_new(model->settings, model->source, run->first);
    const RvStep *step = rv_plan_add(plan, export->layer, RV_FULL_SIZE);
    if (step->absence) {
        g_propagate_error(error, g_error_copy(step->absence));
        return NULL;
    }
    RvKey key = rv_recipe_with_files(plan, export);
    rv_key_add_number(&key, run->force);
    if (rv_is_numbered_output(export->path))
        return rv_numbered_sink_new(export, run, plan, key, error);
    return rv_video_sink_new(export, run, plan, key, error);
}

static void free_sink(gpointer sink)
{
    ((RvFrameSink *)sink)->free(sink);
}

static gboolean lacks_frame(const GPtrArray *sinks, int frame)
{
    for (guint i = 0; i < sinks->len; i++) {
        const RvFrameSink *sink = sinks->pdata[i];
        if (!sink->has(sink, frame))
            return TRUE;
    }
    return FALSE;
}

static void put_ahead(const RvEvaluator *evaluator, RvPlan *plan, gconstpointer data)
{
    const GPtrArray *sinks = data;
    for (guint i = 0; i < sinks->len; i++) {
        RvFrameSink *sink = sinks->pdata[i];
        if (sink->put_ahead && !sink->has(sink, plan->frame))
            sink->put_ahead(sink, evaluator, plan);
    }
}

static RvLayerStream *start_stream(const RvEvaluator *evaluator, const RvPlan *model, const GPtrArray *sinks,
                                   int first, int last)
{
    g_autoptr(GArray) layers = g_array_new(FALSE, FALSE, sizeof(RvWantedLayer));
    for (guint i = 0; i < sinks->len; i++) {
        const RvExport *export = ((const RvFrameSink *)sinks->pdata[i])->export;
        const RvWantedLayer layer = {export->layer, export->pixels > 0 ? export->pixels : RV_FULL_SIZE,
                                     .step = export->screen.step};
        g_array_append_val(layers, layer);
    }
    return rv_layer_stream_start(evaluator, model, (gconstpointer)layers->data, (int)layers->len, first, last,
                                 (RvFrameWork){put_ahead, sinks});
}

/* The stream still holds the result. */
static void note_depth(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export, GArray *script)
{
    if (!script || export->layer.stage != rv_layers()->stereo.stage)
        return;
    g_autoptr(RvResult) stereo = rv_evaluate(
        evaluator, rv_plan_add(plan, export->layer, export->pixels > 0 ? export->pixels : RV_FULL_SIZE),
        NULL);
    if (stereo)
        g_array_index(script, RvDepthReading, plan->frame) = *rv_stereo_reading_of(stereo);
}

static gboolean put_frame(RvLayerStream *stream, const GPtrArray *sinks, const RvFrameRun *run, int frame,
                          GError **error)
{
    RvEvaluator evaluator;
    g_autoptr(RvPlan) plan = rv_layer_stream_reach(stream, frame, &evaluator);
    for (guint i = 0; i < sinks->len; i++) {
        RvFrameSink *sink = sinks->pdata[i];
        if (sink->has(sink, frame))
            continue;
        if (!rv_check_not_cancelled(error) || !sink->put(sink, &evaluator, plan, error) ||
            !rv_frame_run_check_source(run, plan->source, error))
            return FALSE;
        note_depth(&evaluator, plan, sink->export, run->script);
    }
    return TRUE;
}

static gboolean put_frames(const RvEvaluator *evaluator, const RvPlan *model, const GPtrArray *sinks,
                           const RvFrameRun *run, const char *activity, GError **error)
{
    g_autoptr(RvLayerStream) stream = NULL;
    for (int frame = run->first; frame <= run->last; frame++) {
        if (!lacks_frame(sinks, frame))
            continue;
        if (!stream)
            stream = start_stream(evaluator, model, sinks, frame, run->last);
        if (!put_frame(stream, sinks, run, frame, error))
            return FALSE;
        rv_progress_report(&evaluator->progress, activity,
                           (frame - run->first + 1.0) / (run->last - run->first + 1));
    }
    return TRUE;
}

static void add_notes(const RvExport *export, const RvFrameRun *run, const RvPlan *plan)
{
    g_autofree char *path = rv_is_numbered_output(export->path)
                                ? rv_frame_run_path(export->path, run, plan->source, run->first)
                                : g_strdup(export->path);
    RvExport one = *export;
    one.path = path;
    rv_export_add_notes(&one, &run->options, plan, run->notes);
}

gboolean rv_export_video(const RvEvaluator *evaluator, const RvPlan *plan, const RvExport *exports, int count,
                         const RvFrameRun *run, const char *activity, GError **error)
{
    if (!rv_frame_run_check_source(run, plan->source, error))
        return FALSE;
    g_autoptr(GPtrArray) sinks = g_ptr_array_new_with_free_func(free_sink);
    for (int i = 0; i < count; i++) {
        RvFrameSink *sink = open_sink(plan, &exports[i], run, error);
        if (!sink)
            return FALSE;
        g_ptr_array_add(sinks, sink);
    }
    gboolean done = put_frames(evaluator, plan, sinks, run, activity, error);
    for (guint i = 0; done && i < sinks->len; i++)
        done = ((RvFrameSink *)sinks->pdata[i])->finish(sinks->pdata[i], &evaluator->progress, error);
    /* Only now has every frame been read. */
    for (int i = 0; done && i < count; i++)
        add_notes(&exports[i], run, plan);
    g_autoptr(GError) problem = NULL;
    const gboolean is_noted = plan->source->reader->traits & (RV_TRAIT_PACKED_STEREO | RV_TRAIT_TRUNCATED);
    if (done && !is_noted && !rv_source_check_plain(plan->source, &problem))
        g_ptr_array_add(run->notes, g_strconcat(problem->message, ".", NULL));
    return done;
}
