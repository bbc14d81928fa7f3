/* Writing pictures and maps. Nothing but pixels is written, so no location or other metadata can leak. */
#pragma once

#include "rv-error.h"
#include "rv-picture.h"

/* Fails with RV_ERROR_USAGE unless the extension of @path names a format that can be written. */
gboolean rv_picture_check_name(const char *path, GError **error);

/* Zeroes give the defaults: quality 95, and colour at full resolution, without which an anaglyph has ghosts.
 */
typedef struct {
    int quality; /* 1 to 100. */
    gboolean halves_chroma;
} RvJpegOptions;

/* By its ending alone. */
gboolean rv_is_jpeg_name(const char *path);

/* PNG, JPEG or TIFF, by extension. */
gboolean rv_picture_write(const RvPicture *picture, const char *path, gboolean overwrite, GError **error);
gboolean rv_jpeg_write(const RvPicture *picture, RvJpegOptions options, const char *path, gboolean overwrite,
                       GError **error);

/* 16-bit grey PNG. */
gboolean rv_map_write(const RvImage *map, const char *path, gboolean overwrite, GError **error);

/* In memory, for stores that keep pictures inside another file. */
GBytes *rv_picture_encode_jpeg(const RvPicture *picture, RvJpegOptions options, GError **error);
GBytes *rv_map_encode(const RvImage *map, GError **error);
RvImage *rv_map_decode(GBytes *bytes, GError **error);
