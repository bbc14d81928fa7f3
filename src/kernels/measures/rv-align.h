/* Bringing one map to the scale of another. */
#pragma once

#include "rv-image.h"

typedef struct {
    float gain, offset;
    float correlation; /* Among the pixels that the fit trusts. */
} RvAlignment;

/* Matches the mean and deviation of @map to those of @reference, counting pixels by @weights (optional) and
 * less where the two still differ by much. The gain is never negative. */
RvAlignment rv_align(const RvImage *map, const RvImage *reference, const RvImage *weights);

/* The smooth part of @to − @from, which is measured where @weights, from 0 to 1, say that both are right. It
 * goes on into the gaps between such places, and far from them all it fades to 0. */
RvImage *rv_drift(const RvImage *from, const RvImage *to, const RvImage *weights);

/* The straight map that takes nearly all of @map, where @opacity (optional) is over a half, to 0…1. */
RvAlignment rv_align_to_unit(const RvImage *map, const RvImage *opacity);

/* In place, and kept within 0…1. */
void rv_alignment_apply(RvAlignment alignment, RvImage *map);
