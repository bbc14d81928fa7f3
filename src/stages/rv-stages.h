/* The stages, and shorthand for their tables. Only this folder includes it. */
#pragma once

#include "rv-stage.h"

/* Each stage's file names its own struct Parameters. */
#define RV_FIELD(kind, member) .type = RV_PARAMETER_##kind, .offset = offsetof(Parameters, member)
#define RV_RANGE(usual_value, lowest, highest) .usual = (usual_value), .low = (lowest), .high = (highest)

#define RV_UNIT_SIZE N_("% of size")
#define RV_UNIT_LEVELS N_("levels")
#define RV_UNIT_VARIANCE N_("levels²")

#define RV_BIT(index) (G_GUINT64_CONSTANT(1) << (index))

/* A cue is a stage with the outputs "nearness" and "variance". If it also has "posterior", it passes
 * through noise suppression on its way to the fusion. */
enum { RV_MOST_CUES = 10 };

extern const RvStage rv_source_stage, rv_working_stage, rv_flow_stage, rv_motion_stage, rv_defocus_stage,
    rv_height_stage, rv_colour_stage, rv_depth_stage, rv_stereo_stage;

/* These two make their tables from @cues, which is NULL-terminated. Each is called once. */
const RvStage *rv_reliability_stage_new(const RvStage *const *cues);
const RvStage *rv_fusion_stage_new(const RvStage *const *cues);

gboolean rv_cue_has_posterior(const RvStage *cue);

/* For tables made at run time: a text that lives as long as the program. */
const char *rv_lasting_text(const char *format, ...) G_GNUC_PRINTF(1, 2);
