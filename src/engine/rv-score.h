/* How well a predicted map agrees with the truth. docs/quality.md defines the figures. */
#pragma once

#include "rv-image.h"

typedef struct {
    double c, absrel, delta1, edges, skill;
} RvScore;

/* @truth is 1 / distance, with NaN where that is unknown. The other two are resized to it. Returns FALSE if
 * the truth has nothing to compare with. */
gboolean rv_score(const RvImage *truth, const RvImage *nearness, const RvImage *uncertainty, RvScore *score);
