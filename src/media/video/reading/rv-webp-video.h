/* An animated WebP as a video. FFmpeg cannot decode one, and libvips holds all its frames at once. */
#pragma once

#include "rv-reader.h"

/* FFmpeg cannot read those, so they have a reader of their own. */
gboolean rv_webp_is_animated(GBytes *file);
RvReader *rv_webp_video_open(const char *path, GError **error);
