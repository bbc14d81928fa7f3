/* Reading photos. Errors give the cause but not the name. */
#pragma once

#include "rv-reader.h"

/* Call at the start of the program, before it has threads: libvips sets a variable of the environment, which
 * crashes a thread that is reading one. */
void rv_still_init(void);

/* Whether @file, which is at @path, starts like a photo of a known format. */
gboolean rv_still_recognises(const char *path, GBytes *file);

/* A reader of one frame: from a file, or from memory. */
RvReader *rv_still_open(const char *path, RvSourceOptions options, GError **error);
RvReader *rv_still_new_for_picture(const RvPicture *picture);

/* Upright, with square pixels, and in the file's own samples. */
RvPicture *rv_photo_read(const char *path, RvPhotoFacts *facts, GError **error);
/* Upright and in sRGB. */
RvPicture *rv_still_read(const char *path, GError **error);
/* The same from a file's contents. */
RvPicture *rv_picture_decode(GBytes *bytes, GError **error);

/* The left @half, 0, or the right one, 1, of a picture in sRGB, with its own samples. */
RvPicture *rv_pair_cut_eye(const RvPicture *both, int half);
