/* Looping animations. */
#pragma once

#include "rv-error.h"
#include "rv-picture.h"

/* Plays the @count pictures that stand one above the other in @strip, forwards and then back. */
gboolean rv_gif_write(const RvPicture *strip, int count, const char *path, gboolean overwrite,
                      GError **error);
