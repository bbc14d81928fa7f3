/* Turning the built-in head's maps into a nearness and a variance that matches its real error. */
#pragma once

#include "rv-image.h"

typedef struct {
    float wavering, discord, steepness, dissent; /* The error grows with these powers of their signs. */
    float surroundings;                          /* The share of the error that is taken from nearby. */
    float second_say;                            /* The second look's share in the large shapes. */
} RvHeadOptions;

/* Two channels at the head's own size: nearness, and the logarithm of its expected absolute error. @mirrored
 * is NULL, or the features of a second look at @colour in a mirror. */
RvImage *rv_head_depth(const RvImage *colour, const RvImage *features, const RvImage *mirrored,
                       const RvHeadOptions *options, GError **error);
