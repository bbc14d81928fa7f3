/* What the cues share that read a picture as a painter would. Their errors are like those of the height cue,
 * whose family they are. */
#pragma once

#include "rv-drawing.h"
#include "rv-stages.h"

enum { RV_PICTORIAL_COLOUR, RV_PICTORIAL_GUIDE, RV_PICTORIAL_NETWORK, RV_PICTORIAL_OWN_INPUTS };
enum { RV_PICTORIAL_NEARNESS, RV_PICTORIAL_VARIANCE, RV_PICTORIAL_EVIDENCE, RV_PICTORIAL_MEASUREMENT };

/* Each one's Parameters start with this, under the name "common". */
typedef struct {
    gboolean stands_in;
    float deviation;
} RvPictorialParameters;

/* clang-format off */
#define RV_PICTORIAL_INPUTS {"working.colour"}, {"guidance.colour"}, {"network.nearness", .optional = TRUE}

#define RV_PICTORIAL_OUTPUTS(evidence_title) \
    {"nearness", N_("Estimate"), RV_KIND_NEARNESS}, \
    {"variance", N_("Variance"), RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE}, \
    {"evidence", evidence_title, RV_KIND_COLOUR}

#define RV_PICTORIAL_PARAMETERS(least_error) \
    {"deviation", N_("Minimum error"), N_("Its error where the evidence is at its best."), \
     RV_FIELD(NUMBER, common.deviation), RV_RANGE(least_error, 5, 500), .unit = RV_UNIT_LEVELS, .curved = TRUE}, \
    {"stands-in", N_("Only without a network"), N_("Leaves this cue out, at no cost in time, while a network runs."), \
     RV_FIELD(SWITCH, common.stands_in)}

#define RV_PICTORIAL_CLASS \
    .parameters = parameters, .parameters_size = sizeof(Parameters), .family = "height", .plan = rv_pictorial_plan, .run = run
/* clang-format on */

gboolean rv_pictorial_needs_input(const RvPlanning *planning, int input);
gboolean rv_pictorial_plan(RvPlanning *planning, GError **error);

/* The picture to draw on, which becomes the run's evidence. */
RvImage *rv_pictorial_begin_evidence(RvRun *run);
/* Stores @nearness, of any size and scale. It is believed by @confidence, from 0 to 1, times @local, which is
 * optional. With no confidence it becomes level and silent, and the evidence is struck through. */
void rv_pictorial_store(RvRun *run, const RvImage *nearness, float confidence, const RvImage *local);
