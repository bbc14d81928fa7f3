/* Reading depth maps. */
#pragma once

#include "rv-error.h"
#include "rv-image.h"

/* One channel. A PNG runs from 0 to 1; the floats of an EXR or PFM file come as they are, infinity and
 * NaN included. Errors name @path. */
RvImage *rv_map_read(const char *path, GError **error);

/* The same as nearness, 0 to 1. Floats outside that range are stretched to it, and what is not finite
 * becomes 0. @invert is for maps in which white is far. */
RvImage *rv_map_read_nearness(const char *path, gboolean invert, GError **error);
