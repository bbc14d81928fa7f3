/* What two eyes make of a point on a stereo screen, seen from above. Lengths are metres, from between the
 * eyes. */
#pragma once

#include "rv-pipeline.h"

#define RV_EYE_SEPARATION 0.063f

typedef struct {
    float width, distance;
} RvScreen;

/* The one that comfort.screen names. */
RvScreen rv_screen_of(const RvSettings *settings);

typedef struct {
    float parallax;  /* On the screen. Above 0, the point is in front. */
    float vergence;  /* 1 over the distance at which the lines of sight cross, in dioptres. Below 0 they
                        diverge. */
    float disparity; /* In minutes of arc, against the screen's middle. It is 0 on the horopter. */
} RvSight;

/* @across is the point's place on the screen, from 0 to 1, and @parallax is in percent of its width. */
RvSight rv_sight_of(RvScreen screen, float across, float parallax);
