/* What gdk-pixbuf gets wrong about JPEG files. */
#pragma once

#include "rv-image.h"

/* gdk-pixbuf paints a missing part grey and reports success. */
gboolean rv_jpeg_is_cut_short(GBytes *file);
/* A CMYK file through its profile, not yet turned upright. NULL for any other file. */
RvPicture *rv_jpeg_read_inks(GBytes *file);
