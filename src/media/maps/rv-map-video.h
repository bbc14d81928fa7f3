/* Maps and mattes that come as a video. A few such files stay open, so that reading in order needs no
 * seeking. Any thread may call these. */
#pragma once

#include "rv-error.h"
#include "rv-image.h"

/* By its name. */
gboolean rv_is_video_name(const char *path);
/* One channel from 0 to 1. The video must have @frames frames. Errors name @path. */
RvImage *rv_map_video_read(const char *path, int frame, int frames, gboolean is_matte, GError **error);
