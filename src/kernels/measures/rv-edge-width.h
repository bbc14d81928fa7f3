/* Blur from the width of edges, whatever their contrast (Zhuo and Sim, 2011). */
#pragma once

#include "rv-image.h"

/* Two channels, both 0 away from edges: a weight, and that weight times the deviation in pixels of the
 * Gaussian that would blur a perfect step as much. */
RvImage *rv_edge_width(const RvImage *luminance);
