/* What the decoder of OpenEXR's colour gives beside its pictures. */
#pragma once

#include "rv-photo.h"

/* RGBA over the display window and the data window together. @left and @top receive the place of the first.
 */
RvImage *rv_exr_read_with_overscan(const char *path, int *left, int *top, GError **error);
