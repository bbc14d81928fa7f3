/* Mattes from other programs: a picture, a folder of numbered pictures, or a video. */
#pragma once

#include "rv-source.h"

/* From 0 to 1: the file's alpha, or if that is all opaque its grey. Errors name the file. */
RvImage *rv_matte_file_read(const char *path, const RvSource *source, int frame, GError **error);
/* Adds the file that this would read to @key. Fails if it is not there. */
gboolean rv_matte_file_add_to_key(const char *path, const RvSource *source, int frame, RvKey *key,
                                  GError **error);
