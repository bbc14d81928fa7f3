/* Writing OpenEXR files. */
#pragma once

#include "rv-error.h"
#include "rv-image.h"

/* An RvNamedWriteFunc for an RvImage. One channel is called Y, up to four R, G, B and A, and more by number.
 */
gboolean rv_exr_write(const char *path, const void *data, GError **error);
