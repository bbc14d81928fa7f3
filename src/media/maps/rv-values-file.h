/* Writing numbers as they are, as 32-bit floats. */
#pragma once

#include "rv-error.h"
#include "rv-image.h"

/* Whether @path ends in .exr or .npy. */
gboolean rv_is_values_name(const char *path);
/* Colour in an EXR file is linear, and multiplied by its alpha. Returns the copy of @colour to write there.
 */
RvImage *rv_colour_for_exr(const RvImage *colour);
/* In an EXR, one channel is called Y, up to four R, G, B and A, and more by number. */
gboolean rv_values_write(const RvImage *image, const char *path, gboolean overwrite, GError **error);
