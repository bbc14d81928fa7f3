/* Turning a rolled picture level for a network, which has learnt that the ground is below. */
#pragma once

#include "rv-stages.h"

/* By how much to turn a picture whose roll the head takes to be @roll. It is 0 below @least_roll. */
float rv_levelling_angle(const RvImage *colour, float roll, float least_roll);
/* By how much more, if the turned picture still seems to have @roll. */
float rv_levelling_correction(float roll);

RvImage *rv_level(const RvImage *colour, float angle);

/* What was seen in that view, turned back onto @colour. */
RvImage *rv_turn_back(const RvImage *seen, const RvImage *colour, float angle);
