/* Reading photos. */
#pragma once

#include "rv-error.h"
#include "rv-image.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

/* Above the 200 megapixels of the largest phone cameras. */
#define RV_MOST_PIXELS 256e6
/* Above that many pixels at 16 bits, uncompressed. */
#define RV_LARGEST_PHOTO_FILE ((goffset)4e9)

/* Upright and in sRGB. Errors give the cause but not the name. */
RvPicture *rv_still_read(const char *path, GError **error);

gboolean rv_check_picture_size(gint64 width, gint64 height, GError **error);

RvPicture *rv_picture_from_pixbuf(const GdkPixbuf *pixbuf);
