/* What the network's further looks, and the other models, take from the stage "network". */
#pragma once

#include "rv-head-depth.h"
#include "rv-plan.h"

typedef struct {
    const char *model; /* As rv_network_model() names it. */
    float doubt;       /* Of a model that is stronger than the head. */
    float least_roll;  /* In degrees. */
    RvHeadOptions head;
} RvNetworkChoices;

/* For a stage that reads this step, and so has them in its key. */
RvNetworkChoices rv_network_choices(const RvStep *network);

/* What the head made of the upright picture. */
typedef struct {
    float roll;
    float error; /* Its mean expected error, in deviations of the nearness. */
} RvFirstLook;

/* NULL if the head has not run. */
const RvFirstLook *rv_first_look_of(const RvResult *network);
