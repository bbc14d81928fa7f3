/* Reading TIFF's directories, which Exif, camera raws and MPO's index are built on too. */
#pragma once

#include "rv-boxes.h"
#include "rv-inventory.h"

/* From the byte-order mark on. */
typedef RvSlice RvTiff;

/* The number of @length bytes at @offset, or 0 past the end. */
guint32 rv_tiff_number(RvTiff tiff, gsize offset, int length);
/* The value of @tag in the first directory, or its offset if it is long. 0 if there is none. */
guint32 rv_tiff_tag(RvTiff tiff, guint16 tag);
/* Its value as bytes, for a tag that has more than four. */
RvSlice rv_tiff_bytes(RvTiff tiff, guint16 tag);

/* Lists the tags of the first directory and of Exif's. */
void rv_tiff_list(RvTiff tiff, RvInventory *inventory);
