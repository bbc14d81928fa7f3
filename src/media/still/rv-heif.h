/* HEIC and AVIF, through libheif. libvips refuses those whose size it misjudges from the order of their
 * boxes. */
#pragma once

#include "rv-photo.h"
#include "rv-vips.h"

/* The primary picture, upright, with its profile and its XMP. Its other items go into @inventory. */
VipsImage *rv_heif_load(GBytes *file, RvInventory *inventory, GError **error);

/* A copy of a spatial photo in which the other eye is the primary picture, or NULL. @is_left receives whether
 * that is the left eye. */
GBytes *rv_heif_with_other_eye(GBytes *file, gboolean *is_left);
