/* Turning the built-in head's maps into a nearness and a variance that matches its real error. */
#pragma once

#include "rv-align.h"
#include "rv-error.h"

typedef struct {
    float steepness, dissent; /* The error grows with these powers of their signs. */
    float surroundings;       /* The share of the error that is taken from nearby. */
} RvHeadOptions;

enum { RV_OPINION_NEARNESS, RV_OPINION_LOG_ERROR, RV_OPINION_CHANNELS };

/* An opinion at the size of @colour: nearness at any scale, and the logarithm of its expected absolute error.
 * @roll is optional, and receives the head's. */
RvImage *rv_head_depth(const RvImage *colour, const RvImage *features, const RvHeadOptions *options,
                       float *roll, GError **error);

/* Adds to @log_error where @sizes, which has its size, is larger than is typical, and takes from it
 * elsewhere. */
void rv_doubt_by_size(const RvImage *log_error, const RvImage *sizes, float power);

/* The variance of an opinion, in levels², once its nearness has been multiplied by @gain. */
RvImage *rv_opinion_variance(const RvImage *opinion, float gain);

/* Its mean expected error, in deviations of the nearness. */
float rv_opinion_error(const RvImage *opinion);
