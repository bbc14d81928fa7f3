/* Pictures as grids of HEVC tiles, which is how a HEIC holds one that is larger than a decoder takes at once.
 */
#pragma once

#include "rv-picture.h"

enum { RV_HEVC_TILE = 512 };

typedef struct {
    GBytes *configuration; /* The body of an hvcC box. */
    GPtrArray *tiles; /* GBytes, picture by picture and row by row. Each of their units follows its length. */
    int columns, rows;
} RvHevcTiles;

/* @pictures have one size and 8 bits. They become BT.601 in full range, with halved chroma. @quality runs
 * from 1 to 100, as a JPEG's. */
gboolean rv_hevc_tiles_encode(RvHevcTiles *tiles, const RvPicture *const *pictures, int count, int quality,
                              GError **error);
void rv_hevc_tiles_clear(RvHevcTiles *tiles);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvHevcTiles, rv_hevc_tiles_clear)
