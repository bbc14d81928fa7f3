/* Looking up a tag in a TIFF directory, which camera raws and MPO's index are built on. */
#pragma once

#include <glib.h>

typedef struct {
    const guint8 *bytes; /* From the byte-order mark on. */
    gsize size;
} RvTiff;

/* The number of @length bytes at @offset, or 0 past the end. */
guint32 rv_tiff_number(RvTiff tiff, gsize offset, int length);
/* The value of @tag in the first directory, or its offset if it is long. 0 if there is none. */
guint32 rv_tiff_tag(RvTiff tiff, guint16 tag);
