/* Writing pictures and maps. They get a colour profile, and no other metadata than the options give. */
#pragma once

#include "rv-error.h"
#include "rv-exif.h"
#include "rv-exr-output.h"
#include "rv-picture.h"

/* Fails with RV_ERROR_USAGE unless the extension of @path names a format that can be written. */
gboolean rv_picture_check_name(const char *path, GError **error);

/* Zeroes give the defaults. For a JPEG, those are quality 95, and colour at full resolution, without which an
 * anaglyph has ghosts. */
typedef struct {
    int quality; /* 1 to 100. */
    gboolean halves_chroma;
    const char *xmp;    /* A packet for a PNG, a JPEG, a TIFF or a HEIC. */
    RvDateTaken taken;  /* For the Exif of a JPEG or a HEIC. */
    RvExrTiming timing; /* For an EXR or a DPX. */
    guint16 dpx_label;  /* As rv_dpx_encode() takes it. */
} RvFileOptions;

/* By its ending alone. */
gboolean rv_is_jpeg_name(const char *path);
gboolean rv_is_tiff_name(const char *path);

/* As much of @format as a file of that name can hold. */
const RvSampleFormat *rv_format_in_file(const RvSampleFormat *format, const char *path);
/* @picture in that format. */
RvPicture *rv_picture_for_file(const RvPicture *picture, const char *path);

/* PNG, JPEG, TIFF, DPX or EXR, by extension. @picture may have any format. */
gboolean rv_picture_write(const RvPicture *picture, const char *path, gboolean overwrite, GError **error);
gboolean rv_picture_write_with(const RvPicture *picture, RvFileOptions options, const char *path,
                               gboolean overwrite, GError **error);

/* 16-bit grey PNG. */
gboolean rv_map_write(const RvImage *map, const char *path, gboolean overwrite, GError **error);

/* In memory, for stores that keep pictures inside another file. The first two take bytes. */
GBytes *rv_picture_encode_jpeg(const RvPicture *picture, RvFileOptions options, GError **error);
GBytes *rv_picture_encode_png(const RvPicture *picture, GError **error);
GBytes *rv_map_encode(const RvImage *map, GError **error);
RvImage *rv_map_decode(GBytes *bytes, GError **error);
