#include "rv-export-spec.h"

#include "rv-formats.h"
#include "rv-handles.h"
#include "rv-source-timing.h"

gboolean rv_export_shows_source(const RvExport *export)
{
    const RvLayerId id = export->layer;
    return rv_layer_id_output(id)->kind == RV_KIND_COLOUR &&
           (id.stage == rv_layers()->stereo.stage || id.stage == rv_layers()->source.stage);
}

const RvSampleFormat *rv_export_samples(const RvExport *export, const RvPlan *plan)
{
    const RvLayerId id = export->layer;
    if (!rv_export_shows_source(export) || rv_layer_id_equal(id, rv_layers()->stereo_wiggle))
        return &rv_srgb8;
    if (id.stage == rv_layers()->source.stage)
        return plan->source->reader->format;
    const gboolean is_packed = rv_layer_id_equal(id, rv_layers()->stereo) && !export->as_views;
    return rv_format_samples(is_packed ? rv_format_chosen(plan->settings) : rv_format_find("left"),
                             plan->settings, plan->source->reader->format);
}

const RvSampleFormat *rv_export_planes(const RvExport *export, RvPlan *plan)
{
    const RvLayerId video = rv_layers()->stereo_video;
    const gboolean has_planes = rv_layer_id_equal(export->layer, rv_layers()->stereo) && !export->as_map &&
                                rv_step_makes(rv_plan_add(plan, export->layer, RV_FULL_SIZE), video.output);
    return has_planes ? plan->source->reader->planes : NULL;
}

gboolean rv_export_choose_encoding(const RvExport *export, const RvVideoOptions *options, const RvPlan *plan,
                                   const RvSampleFormat *planes, RvEncoding *encoding, GError **error)
{
    const gboolean is_packed = rv_layer_id_equal(export->layer, rv_layers()->stereo);
    const RvVideoLayout layout = rv_format_video_layout(is_packed ? rv_format_chosen(plan->settings) : NULL);
    const RvSampleFormat *samples = planes ? planes : rv_export_samples(export, plan);
    if (!rv_encoding_choose(encoding, export->path, options, layout, export->as_map ? NULL : samples, error))
        return FALSE;
    encoding->screen = export->screen;
    if (rv_source_has(plan->source, RV_TRAIT_ALPHA) && rv_export_shows_source(export) &&
        export->screen.width == 0)
        rv_encoding_add_alpha(encoding, export->path);
    return TRUE;
}

RvExrTiming rv_export_timing(const RvPlan *plan)
{
    const RvRate rate = plan->source->is_video ? rv_source_rate(plan->source) : (RvRate){0};
    RvExrTiming timing = {rate.frames, rate.seconds};
    g_strlcpy(timing.timecode, rv_source_timecode(plan->source, plan->frame).text, sizeof timing.timecode);
    return timing;
}
