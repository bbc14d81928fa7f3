/* Parting a picture into segments of like colour (Felzenszwalb and Huttenlocher, 2004). */
#pragma once

#include "rv-image.h"

typedef struct {
    float area;
    float x, y;       /* Its centre, in pixels. */
    float xx, xy, yy; /* The covariance of its pixels' places. */
    float colour[3];
    float at_frame; /* How many of its pixels lie along the picture's sides. */
} RvSegment;

typedef struct {
    int width, height, count;
    int *labels; /* By pixel. */
    RvSegment *segments;
} RvSegments;

/* A greater @coarseness, in levels, makes fewer. None has less than @least_area pixels. */
RvSegments *rv_segments_find(const RvImage *colour, float coarseness, int least_area);
void rv_segments_free(RvSegments *segments);

/* Outside the picture the border repeats. */
static inline int rv_segments_label(const RvSegments *segments, int x, int y)
{
    return segments
        ->labels[rv_clamp_index(y, segments->height) * segments->width + rv_clamp_index(x, segments->width)];
}

/* In levels. */
float rv_segments_contrast(const RvSegment *a, const RvSegment *b);
/* Gives each pixel its segment's value. */
RvImage *rv_segments_paint(const RvSegments *segments, const float *values);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvSegments, rv_segments_free)
