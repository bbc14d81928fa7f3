/* Filters of a map whose weights come from a colour picture. */
#pragma once

#include "rv-image.h"

typedef struct {
    int radius;                /* In pixels. The spatial weight is a Gaussian of half this deviation. */
    int stride;                /* Only every so many neighbours count, which makes a large radius cheap. */
    float sigma_colour;        /* Of the Gaussian of the distance in RGB. */
    const RvImage *confidence; /* Optional: multiplies each pixel's weight as a neighbour. Above 0. */
    const RvImage *wanted;     /* Optional: where this is 0, the map may be left as it is. */
} RvJointFilter;

/* The value that half of the weight lies at or below, to a thousandth of the neighbourhood's range.
 * Outside the map its border repeats. */
RvImage *rv_weighted_median(const RvImage *map, const RvImage *colour, const RvJointFilter *filter);

/* The weighted mean instead: a joint bilateral filter. */
RvImage *rv_weighted_mean(const RvImage *map, const RvImage *colour, const RvJointFilter *filter);
