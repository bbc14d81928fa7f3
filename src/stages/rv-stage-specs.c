/* The stages of the pipeline, in their order. */
#include "rv-cues.h"
#include "rv-stages.h"

/* Vacancy is asked first, because that is quick and most places are vacant. */
static gboolean holds_a_map_that_is_on(const RvSettings *settings, const RvStage *cue)
{
    return !rv_cue_is_vacant(settings, cue) && rv_cue_is_on(settings, cue);
}

const RvStageSpec rv_stage_specs[] = {
    {.class = &rv_source_class},
    {.class = &rv_bars_class},
    {.class = &rv_luma_class},
    {.class = &rv_neighbours_class},
    {.class = &rv_energy_class},
    {.class = &rv_shots_class},
    {.class = &rv_overlay_search_class},
    {.class = &rv_overlays_class},
    {.class = &rv_working_class},
    {.class = &rv_guidance_class},
    {.class = &rv_features_class},
    {.class = &rv_network_class, .is_on = rv_cue_is_on},
    {.class = &rv_height_class, .is_on = rv_cue_is_on},
    {.class = &rv_defocus_class, .is_on = rv_cue_is_on},
    {.class = &rv_flow_class},
    {.class = &rv_motion_class, .is_on = rv_cue_is_on},
    {.class = &rv_colour_class, .is_on = rv_cue_is_on},
    {.class = &rv_retrieval_class},
    {.class = &rv_matching_class},
    {.class = &rv_regression_class},
    {.class = &rv_examples_class, .is_on = rv_cue_is_on},
    {.class = &rv_imported_class, .is_on = rv_cue_is_on},
    {.class = &rv_turned_class, .is_on = rv_cue_is_on},
    {.class = &rv_closer_class, .is_on = rv_cue_is_on},
    {.class = &rv_embedded_class, .is_on = rv_cue_is_on},
    {.class = &rv_transfer_class, .is_on = rv_cue_is_on},
    {.class = &rv_occlusion_class, .is_on = rv_cue_is_on},
    {.class = &rv_perspective_class, .is_on = rv_cue_is_on},
    {.class = &rv_texture_class, .is_on = rv_cue_is_on},
    {.class = &rv_haze_class, .is_on = rv_cue_is_on},
    {.class = &rv_shading_class, .is_on = rv_cue_is_on},
    {.class = &rv_imported_class, .last_number = RV_MOST_IMPORTED_MAPS, .is_on = holds_a_map_that_is_on},
    {.class = &rv_segments_class},
    {.class = &rv_objects_class},
    {.class = &rv_brush_class},
    {.class = &rv_matting_class},
    {.class = &rv_matte_class},
    {.class = &rv_size_class, .is_on = rv_cue_is_on},
    {.class = &rv_trust_class},
    {.class = &rv_reliability_class},
    {.class = &rv_calibration_class},
    {.class = &rv_fusion_class},
    {.class = &rv_anchor_class},
    {.class = &rv_settled_class},
    {.class = &rv_steady_class},
    {.class = &rv_edges_class},
    {.class = &rv_shaping_class},
    {.class = &rv_depth_class},
    {.class = &rv_flicker_class},
    {.class = &rv_convergence_class},
    {.class = &rv_subject_class},
    {.class = &rv_grade_class},
    {.class = &rv_glimpse_class},
    {.class = &rv_fill_class},
    {.class = &rv_plate_class},
    {.class = &rv_subtitles_class},
    {.class = &rv_stereo_class},
    {.class = &rv_risk_class},
    {.class = &rv_comfort_class},
    {.class = &rv_truth_class},
    {.class = &rv_errors_class},
    {.class = &rv_stereogram_class},
    {0},
};

static gpointer assemble(gpointer unused G_GNUC_UNUSED)
{
    return (gpointer)rv_pipeline_new(rv_stage_specs);
}

RvPipeline rv_pipeline(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, assemble, NULL);
}
