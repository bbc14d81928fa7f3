/* Depth made elsewhere for every frame of a video. */
#pragma once

#include "rv-map-file.h"

/* Like rv_map_read_nearness(), for one of @frames frames. @path is one map for all of them, a video of as
 * many frames, or a folder with 00000.png onwards. */
RvImage *rv_map_read_frame(const char *path, int frame, int frames, gboolean invert, GError **error);
