/* The nearest neighbour in appearance and position together (Jeong et al., section 3.2). */
#pragma once

#include "rv-field.h"

enum { RV_MATCH_X, RV_MATCH_Y, RV_MATCH_COST };

/* For every @step-th descriptor of @query, starting half a step in, the descriptor of @candidate with the
 * least ‖Δdescriptor‖² + (@position_weight × distance / width)². The fields have one size. The search is
 * exact. Three channels: the offset in cells, and ‖Δdescriptor‖². */
RvImage *rv_match(const RvField *query, const RvField *candidate, int step, float position_weight);
