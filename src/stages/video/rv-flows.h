/* Reading the one analysis of motion that all stages share. Flows are in fractions of the picture between the
 * bars.
 */
#pragma once

#include "rv-run.h"
#include "rv-trusted-flow.h"

/* The size at which depth is carried from frame to frame. */
#define RV_CARRY_PIXELS 7e4

/* The details of "luma". */
const RvPyramid *rv_pyramid_of(const RvResult *luma);

/* A stage lists these two inputs together. The functions below take the number of the first as @flows. */
/* clang-format off */
#define RV_FLOW_INPUTS(is_optional) \
    {"neighbours.ahead", .optional = (is_optional), .any_frame = TRUE}, \
    {"neighbours.back", .optional = (is_optional), .any_frame = TRUE}
/* clang-format on */

/* From @frame to the next (@direction 1) or the one before (-1). @region, which is optional, receives the
 * part of the picture that it covers. */
RvImage *rv_fetch_flow(const RvRun *run, int flows, int frame, int direction, RvRegion *region,
                       GError **error);
/* The same over the whole picture, in fractions of that. */
RvImage *rv_fetch_whole_flow(const RvRun *run, int flows, int frame, int direction, GError **error);

/* From one frame to another, through all between them. */
RvImage *rv_chain_flows(const RvRun *run, int flows, int from, int to, GError **error);
