/* Warping an image back along a flow. */
#pragma once

#include "rv-image.h"

/* @image, looked up where @flow points. */
RvImage *rv_flow_pull(const RvImage *image, const RvImage *flow);
