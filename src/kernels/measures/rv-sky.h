/* Finding the sky without a network. */
#pragma once

#include "rv-image.h"

/* 1 where blue or bright grey reaches down from the top row without crossing an edge. */
RvImage *rv_find_sky(const RvImage *colour);
