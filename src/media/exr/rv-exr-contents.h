/* All that is written into one OpenEXR file. */
#pragma once

#include "rv-sample-format.h"

typedef struct {
    char *name;
    const float *values;
    int step; /* From one pixel's value to the next. */
    gboolean is_half;
} RvExrPlane;

/* The place of a frame in its video. Zeroes are left out. */
typedef struct {
    int frames, seconds; /* The rate. */
    char timecode[24];
} RvExrTiming;

typedef struct {
    int left, top, right, bottom;
} RvExrMargins;

typedef struct {
    int width, height;     /* Of the display window. */
    RvExrMargins overscan; /* How far the planes reach past it. */
    const GArray *planes;
    /* The last but one part of a channel's name is its view. A name of one part is the left eye's. */
    gboolean has_views;
    RvChromaticities chromaticities;
    RvExrTiming timing;
} RvExrContents;
