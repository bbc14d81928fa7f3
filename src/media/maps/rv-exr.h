/* OpenEXR files. */
#pragma once

#include "rv-error.h"
#include "rv-image.h"

/* Reads the channel that holds depth: Z, depth.Z or the like where there is one, else Y or green. */
RvImage *rv_exr_read_map(const char *path, GError **error);
/* An RvNamedWriteFunc for an RvImage. One channel is called Y, up to four R, G, B and A, and more by number.
 */
gboolean rv_exr_write(const char *path, const void *data, GError **error);
