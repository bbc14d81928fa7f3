/* Turning a rolled picture level for a network, which has learnt that the ground is below. */
#pragma once

#include "rv-stages.h"

/* By how much to turn a picture whose roll the head takes to be @roll. It is 0 below @least_roll. */
float rv_levelling_angle(const RvImage *colour, float roll, float least_roll);

/* For a further opinion's run: the working picture, turned by the first look's angle. */
RvImage *rv_level_view(const RvRun *run);

/* What was seen in that view, turned back to the working picture's size. */
RvImage *rv_turn_back(const RvRun *run, const RvImage *seen);

/* Multiplies the say of such an opinion: the first look does not know how wrong a roll makes it. */
float rv_level_say(const RvRun *run);
