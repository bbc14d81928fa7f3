/* Making a cue of an extra pass of the network. */
#pragma once

#include "rv-head-depth.h"
#include "rv-stages.h"

/* Such a cue's inputs, and its first outputs. */
enum {
    RV_EXTRA_COLOUR,
    RV_EXTRA_OPACITY,
    RV_EXTRA_FIRST,
    RV_EXTRA_FIRST_VARIANCE,
    RV_EXTRA_OVERLAYS,
};
enum { RV_EXTRA_NEARNESS, RV_EXTRA_VARIANCE, RV_EXTRA_SEEN };

/* clang-format off */
#define RV_EXTRA_INPUT_TABLE \
    {"working.colour"}, {"working.opacity"}, {"network.nearness"}, {"network.variance"}, \
    {"overlays.mask", .optional = TRUE}
#define RV_EXTRA_OUTPUT_TABLE \
    {"nearness", N_("Estimate"), RV_KIND_NEARNESS, .is_stored = TRUE}, \
    {"variance", N_("Variance"), RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE, .is_stored = TRUE}
/* clang-format on */

typedef struct {
    float blur;   /* In percent of size. What is finer than this is taken from the first pass. */
    float weight; /* Its weight where it is as sure as the first pass, whose own is 1. */
} RvPassWeight;

/* Brings @estimate, of the working size, to the first pass's scale, and stores it. Without a second channel
 * it is taken to be as sure as the first pass. */
void rv_store_estimate(const RvRun *run, const RvImage *estimate, RvPassWeight trust);

/* Hashes what a network is shown, so that its answer outlives a change of the stages before it. */
void rv_key_add_view(RvKey *key, const RvImage *view);

/* For a pass that is not worth running: the first one, with no weight. */
void rv_store_silence(const RvRun *run);
