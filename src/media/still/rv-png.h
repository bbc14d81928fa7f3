/* PNG through libpng, which takes a map's 16 bits as they are, and writes pictures quickly. */
#pragma once

#include "rv-image.h"
#include "rv-output-file.h"

/* One channel from 0 to 1, with no gamma applied. Fails on a picture that is plainly coloured. */
RvImage *rv_png_read_map(FILE *stream, GError **error);

/* These are RvWriteFunc. A map is written as 16-bit grey, clipped to 0…1, with no gamma or profile. */
gboolean rv_png_write_map(FILE *stream, const void *image, GError **error);
gboolean rv_png_write_picture(FILE *stream, const void *picture, GError **error);
