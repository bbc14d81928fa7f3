/* How much parallax a screen can bear. */
#pragma once

#include "rv-pipeline.h"

/* In percent of one view's width. Both are positive. */
typedef struct {
    float front, behind;
} RvComfort;

/* For the screen that comfort.screen names. */
RvComfort rv_comfort_limits(const RvSettings *settings);

/* The strength and the convergence with which @nearness just keeps to @comfort. */
void rv_comfort_fit(RvComfort comfort, const RvImage *nearness, float *parallax, float *convergence);
/* The floating window, left and right, that hides what the frame's edges cut in front of the screen. */
void rv_comfort_find_window(const RvImage *parallax, float window[2]);
