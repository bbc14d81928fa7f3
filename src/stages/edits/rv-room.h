/* Moving part of a depth map without cutting it flat at either end of the range. */
#pragma once

#include <glib.h>

/* Takes a nearness to nearness × gain + offset. */
typedef struct {
    float gain, offset;
} RvSqueeze;

/* For moving @count values by @move, to no more than @top. With no room left they are squeezed, but keep most
 * of their relief. */
RvSqueeze rv_make_room(const float *values, gsize count, float move, float top);
