/* PNG through libpng, which takes a map's 16 bits as they are, and writes pictures quickly. */
#pragma once

#include "rv-output-file.h"
#include "rv-picture.h"

/* One channel from 0 to 1, with no gamma applied. Fails on a picture that is plainly coloured. */
RvImage *rv_png_read_map(FILE *stream, GError **error);

typedef struct {
    const RvPicture *picture; /* Of bytes or shorts, over their full range. */
    const char *xmp;          /* Or NULL. */
} RvPngPicture;

/* These are RvWriteFunc. A map is written as 16-bit grey, clipped to 0…1, with no gamma or profile. */
gboolean rv_png_write_map(FILE *stream, const void *image, GError **error);
gboolean rv_png_write_picture(FILE *stream, const void *png_picture, GError **error);
