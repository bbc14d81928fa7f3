/* Turning the built-in head's maps into a nearness and a variance that matches its real error. */
#pragma once

#include "rv-align.h"
#include "rv-error.h"

typedef struct {
    float steepness, dissent; /* The error grows with these powers of their signs. */
    float surroundings;       /* The share of the error that is taken from nearby. */
} RvHeadOptions;

enum { RV_ESTIMATE_NEARNESS, RV_ESTIMATE_LOG_ERROR, RV_ESTIMATE_CHANNELS };

/* An estimate at the size of @colour: nearness at any scale, and the logarithm of its expected absolute
 * error.
 * @roll is optional, and receives the head's. */
RvImage *rv_head_depth(const RvImage *colour, const RvImage *features, const RvHeadOptions *options,
                       float *roll, GError **error);

/* Adds to @log_error where @sizes, which has its size, is larger than is typical, and takes from it
 * elsewhere. */
void rv_uncertainty_by_size(const RvImage *log_error, const RvImage *sizes, float power);

/* The variance of an estimate, in levels², once its nearness has been multiplied by @gain. */
RvImage *rv_estimate_variance(const RvImage *estimate, float gain);

/* Its mean expected error, in deviations of the nearness. */
float rv_estimate_error(const RvImage *estimate);
