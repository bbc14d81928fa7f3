/* Listing what a photo's file carries. */
#pragma once

#include "rv-boxes.h"
#include "rv-photo.h"

/* After it has been decoded into @picture, by which its decoder has added to @facts' inventory what only it
 * sees. */
void rv_photo_list(GBytes *file, const RvPicture *picture, const RvPhotoFacts *facts);

/* For a decoder that finds these in a place of its own. */
void rv_photo_list_xmp(RvSlice packet, RvInventory *inventory);
/* The @kind of a further picture in the file, by the file's own name for it. */
void rv_photo_list_image(const char *kind, RvInventory *inventory);
