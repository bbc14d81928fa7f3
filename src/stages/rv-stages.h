/* The classes of stages, and shorthand for their tables. */
#pragma once

#include "rv-assembly.h"
#include "rv-pipeline.h"
#include "rv-run.h"

/* Each stage's file names its own struct Parameters. */
#define RV_FIELD(kind, member) .type = RV_PARAMETER_##kind, .offset = offsetof(Parameters, member)
#define RV_RANGE(start, lowest, highest) .default_value = (start), .low = (lowest), .high = (highest)

#define RV_UNIT_SIZE N_("% of size")
#define RV_UNIT_PIXELS N_("pixels")
#define RV_UNIT_LEVELS N_("levels")
#define RV_UNIT_VARIANCE N_("levels²")

/* In levels²: the error of guessing the middle, and what a cue reports when it has nothing to say. */
#define RV_BLIND_VARIANCE (RV_LEVELS * RV_LEVELS / 12)
#define RV_SILENT_VARIANCE 1e6f

/* In a video, stored variances are rounded. */
static inline gboolean rv_variance_is_silent(float variance)
{
    return variance >= 0.99f * RV_SILENT_VARIANCE;
}

/* By folder. */
extern const RvStageClass rv_source_class, rv_bars_class, rv_working_class, rv_guidance_class,
    rv_features_class, rv_overlays_class;
extern const RvStageClass rv_turned_class, rv_closer_class;
extern const RvStageClass rv_network_class, rv_height_class, rv_defocus_class, rv_motion_class,
    rv_colour_class, rv_imported_class, rv_embedded_class;
extern const RvStageClass rv_retrieval_class, rv_matching_class, rv_regression_class, rv_examples_class;
extern const RvStageClass rv_transfer_class;
extern const RvStageClass rv_occlusion_class, rv_size_class, rv_perspective_class, rv_texture_class,
    rv_haze_class, rv_shading_class;
extern const RvStageClass rv_reliability_class, rv_calibration_class, rv_fusion_class;
extern const RvStageClass rv_segments_class, rv_objects_class, rv_matting_class, rv_matte_class,
    rv_shaping_class;
extern const RvStageClass rv_brush_class, rv_trust_class;
extern const RvStageClass rv_energy_class, rv_shots_class, rv_flow_class, rv_luma_class, rv_neighbours_class,
    rv_overlay_search_class, rv_anchor_class, rv_settled_class, rv_steady_class;
extern const RvStageClass rv_edges_class, rv_depth_class, rv_convergence_class, rv_subject_class,
    rv_grade_class, rv_subtitles_class, rv_stereo_class;
extern const RvStageClass rv_glimpse_class, rv_fill_class, rv_plate_class;
extern const RvStageClass rv_flicker_class, rv_risk_class, rv_comfort_class, rv_truth_class, rv_errors_class,
    rv_stereogram_class;

/* The stages of the product's pipeline, in order. */
extern const RvStageSpec rv_stage_specs[];

/* The grey that the analysis sees behind transparent areas. */
enum { RV_BACKDROP_LEVEL = 160 };
