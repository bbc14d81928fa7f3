/* HEIC and AVIF, through libheif. libvips refuses those whose size it misjudges from the order of their
 * boxes. */
#pragma once

#include "rv-photo.h"
#include "rv-vips.h"

/* The primary picture, upright, with its profile and its XMP. Its other items go into @account. */
VipsImage *rv_heif_load(GBytes *file, RvAccount *account, GError **error);
