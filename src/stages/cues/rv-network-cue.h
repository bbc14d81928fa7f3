/* What the network's extra passes take from the stage "network". */
#pragma once

#include "rv-head-depth.h"
#include "rv-model-input.h"
#include "rv-plan.h"

typedef struct {
    const char *model;  /* As rv_network_model() names it. */
    RvModelInput input; /* For a user's own model. */
    float least_roll;   /* In degrees. */
    RvHeadOptions head;
} RvNetworkChoices;

/* For a stage that reads this step, and so has them in its key. */
RvNetworkChoices rv_network_choices(const RvStep *network);
gboolean rv_network_runs_head(const RvStep *network);

/* What came of the upright picture. */
typedef struct {
    /* Of the head. All are 0 if it has not run. */
    int head_patches;
    float roll;
    float error; /* Its mean expected error, in deviations of the nearness. */
    /* Of the model that leads in its place. Both are 0 if there is none. */
    int model_patches; /* As many of DINOv2's would have as many pixels. */
    gboolean is_distance;
} RvFirstPass;

const RvFirstPass *rv_first_pass_of(const RvResult *network);

/* How many patches the stage "features" cuts this step's picture into. */
int rv_count_patches(const RvStep *working);
