/* How well a predicted map agrees with the truth. docs/quality.md defines the figures. */
#pragma once

#include "rv-image.h"

enum { RV_SCORE_STEPS = 20 };

typedef struct {
    double c, absrel, delta1, edges, skill;
    double error_ratio; /* The error over the uncertainty, as root mean squares. */
    float gain, offset; /* What takes the map to the truth's scale. */
    /* The mean error of the most trusted twentieth of the pixels, two twentieths, and so on; and the same if
     * the errors themselves were known. */
    float kept[RV_SCORE_STEPS], oracle[RV_SCORE_STEPS];
    /* For each twentieth alone, the root mean squares of the uncertainty and of the error. */
    float predicted[RV_SCORE_STEPS], found[RV_SCORE_STEPS];
} RvScore;

/* @truth is 1 / distance, with NaN where that is unknown. The other two are resized to it. Returns FALSE if
 * the truth has nothing to compare with. */
gboolean rv_score(const RvImage *truth, const RvImage *nearness, const RvImage *uncertainty, RvScore *score);
