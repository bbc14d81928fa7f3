/* Finding the depth in an OpenEXR file as renderers and compositors write it. */
#pragma once

#include "rv-error.h"
#include "rv-image.h"

/* At the size of the display window, with 0 outside the data window. @is_distance receives whether the
 * channel's name says that it holds distances. */
RvImage *rv_exr_read_map(const char *path, gboolean *is_distance, GError **error);

/* Its alpha, unless that is missing or all opaque, and otherwise its grey. */
RvImage *rv_exr_read_matte(const char *path, GError **error);
