/* The stages, and shorthand for their tables. Only this folder includes it. */
#pragma once

#include "rv-pipeline.h"

/* Each stage's file names its own struct Parameters. */
#define RV_FIELD(kind, member) .type = RV_PARAMETER_##kind, .offset = offsetof(Parameters, member)
#define RV_RANGE(usual_value, lowest, highest) .usual = (usual_value), .low = (lowest), .high = (highest)

#define RV_UNIT_SIZE N_("% of size")
#define RV_UNIT_PIXELS N_("pixels")
#define RV_UNIT_LEVELS N_("levels")
#define RV_UNIT_VARIANCE N_("levels²")

/* In levels²: the error of guessing the middle, and what a cue reports when it has nothing to say. */
#define RV_BLIND_VARIANCE (RV_LEVELS * RV_LEVELS / 12)
#define RV_SILENT_VARIANCE 1e6f

#define RV_BIT(index) (G_GUINT64_CONSTANT(1) << (index))

extern const RvStage rv_source_stage, rv_working_stage, rv_flow_stage, rv_motion_stage, rv_defocus_stage,
    rv_height_stage, rv_colour_stage, rv_bars_stage, rv_guidance_stage, rv_features_stage, rv_network_stage,
    rv_retrieval_stage, rv_matching_stage, rv_regression_stage, rv_examples_stage, rv_imported_stage,
    rv_brush_stage, rv_shots_stage, rv_link_stage, rv_settled_stage, rv_steady_stage, rv_flicker_stage,
    rv_edges_stage, rv_truth_stage, rv_comfort_stage, rv_depth_stage, rv_stereo_stage;

/* These make their tables from @cues, which is NULL-terminated. Each is called once. */
const RvStage *rv_reliability_stage_new(const RvStage *const *cues);
const RvStage *rv_calibration_stage_new(const RvStage *const *cues);
const RvStage *rv_fusion_stage_new(const RvStage *const *cues);

const RvStage *rv_errors_stage_new(const RvStage *const *cues);

/* For each cue the fusion has this many inputs: the pairs of nearness and variance that a rule may take. */
enum { RV_VOTE_INPUTS = 6 };
void rv_fusion_declare_votes(const RvStage *cue, RvInput *inputs);
/* The first input of the pair that is taken, given the fusion's @present inputs, or -1. */
int rv_fusion_find_vote(guint64 present, int cue);

gboolean rv_cue_has_posterior(const RvStage *cue);

/* For tables made at run time: a text that lives as long as the program. */
const char *rv_lasting_text(const char *format, ...) G_GNUC_PRINTF(1, 2);
