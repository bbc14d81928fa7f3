/* Apple's spatial photos: a HEIC with both eyes, their lens and their places. libheif cannot write the group
 * that pairs them. */
#pragma once

#include "rv-picture-file.h"

/* The eyes have 8 bits, and @focal_length is in their widths. */
gboolean rv_spatial_photo_write(const RvPicture *left, const RvPicture *right, double focal_length,
                                RvFileOptions options, const char *path, gboolean overwrite, GError **error);
