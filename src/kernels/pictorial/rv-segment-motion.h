/* How each segment moves as a whole. Within a plain surface the flow only blends the motions of its outlines,
 * of which some are not its own. */
#pragma once

#include "rv-segments.h"

typedef struct {
    const RvImage *luminance;
    const RvImage *flow; /* In pixels. */
    const RvImage *next; /* The luminance that it points into. */
} RvFootage;

typedef struct {
    float x, y;
} RvShift;

/* How much a pixel differs from the place in the next frame that @shift takes it to. */
static inline float rv_footage_loss(const RvFootage *footage, int x, int y, RvShift shift)
{
    return fabsf(rv_image_at(footage->luminance, 0, x, y) -
                 rv_image_sample(footage->next, 0, (float)x + shift.x, (float)y + shift.y));
}

static inline RvShift rv_footage_flow(const RvFootage *footage, int x, int y)
{
    return (RvShift){rv_image_at(footage->flow, 0, x, y), rv_image_at(footage->flow, 1, x, y)};
}

/* By segment: the shift under which most of it and of its outline is found again. */
RvShift *rv_segments_follow(const RvSegments *segments, const RvFootage *footage);
