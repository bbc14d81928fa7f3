/* How much parallax a screen can bear. */
#pragma once

#include "rv-pipeline.h"

/* In percent of one view's width. Both are positive. */
typedef struct {
    float front, behind;
} RvComfort;

/* For the screen that comfort.screen names. */
RvComfort rv_comfort_limits(const RvSettings *settings);

/* The strength at which depth from @farthest to @nearest just keeps to @comfort. */
float rv_bearable_strength(RvComfort comfort, float convergence, float farthest, float nearest);

/* In percent of the width: less than this in front of the screen goes unnoticed at an edge. */
#define RV_HARMLESS_CUT 0.25f
