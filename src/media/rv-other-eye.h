/* The second picture of a stereo photo, whose first is a source. */
#pragma once

#include "rv-source.h"

/* The file that holds it: the source's own, or NAME_right beside NAME_left. NULL if there is none. */
char *rv_other_eye_find(const RvSource *source);
/* In sRGB. @is_left receives whether it is the left eye's. Errors name the file. */
RvPicture *rv_other_eye_read(const RvSource *source, gboolean *is_left, GError **error);

/* Whether the photo at @path holds both eyes or has the other beside it, as far as its tags and its name say.
 * @holds receives how to open it. */
gboolean rv_is_stereo_photo(const char *path, RvHolds *holds);
/* The NAME_right beside a NAME_left, or NULL. */
char *rv_find_right_eye_file(const char *path);
/* Whether it is such a NAME_right, and so no source of its own. */
gboolean rv_is_right_eye_file(const char *path);
