/* The variational step of the optical flow. */
#pragma once

#include "rv-image.h"

/* Moves @flow towards the minimum of a robust difference of the two pictures' detail plus @smoothness
 * times the flow's total variation. This fills what the patches could not see, such as blank walls. */
void rv_flow_refine(RvImage *flow, const RvImage *from, const RvImage *to, float smoothness);
