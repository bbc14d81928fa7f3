/* Making a cue of a further opinion of the networks' family. */
#pragma once

#include "rv-head-depth.h"
#include "rv-stages.h"

/* Such a cue's inputs, and its first outputs. */
enum {
    RV_FURTHER_COLOUR,
    RV_FURTHER_OPACITY,
    RV_FURTHER_FIRST,
    RV_FURTHER_FIRST_VARIANCE,
    RV_FURTHER_OVERLAYS,
};
enum { RV_FURTHER_NEARNESS, RV_FURTHER_VARIANCE, RV_FURTHER_SEEN };

/* clang-format off */
#define RV_FURTHER_INPUT_TABLE \
    {"working.colour"}, {"working.opacity"}, {"network.nearness"}, {"network.variance"}, \
    {"overlays.mask", .optional = TRUE}
#define RV_FURTHER_OUTPUT_TABLE \
    {"nearness", N_("Estimate"), RV_KIND_NEARNESS, .is_stored = TRUE}, \
    {"variance", N_("Variance"), RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE, .is_stored = TRUE}
/* clang-format on */

typedef struct {
    float blur; /* In percent of size. What is finer than this is taken from the first look. */
    float say;  /* Its weight where it is as sure as the first look, whose own is 1. */
} RvStanding;

/* Brings @opinion, of the working size, to the first look's scale, and stores it. Without a second channel it
 * is taken to be as sure as the first look. */
void rv_store_opinion(const RvRun *run, const RvImage *opinion, RvStanding standing);

/* Hashes what a network is shown, so that its answer outlives a change of the stages before it. */
void rv_key_add_view(RvKey *key, const RvImage *view);

/* For a look that is not worth taking: the first one, with no say. */
void rv_store_silence(const RvRun *run);
