/* Colour that is described by the numbers of ITU-T H.273, as in video, HEIF and newer PNG files. */
#pragma once

#include "rv-error.h"

typedef struct {
    int primaries, transfer;
    gboolean is_narrow; /* Black and white stand at 16 and 235 of 255. */
    gboolean is_photo;  /* It is brought to sRGB's curve, and a video to BT.709's. */
    float peak_nits;    /* The brightest light in an HDR picture, or 0 if that is not said. */
} RvCodePoints;

/* Whether the transfer is PQ or HLG. */
gboolean rv_code_points_are_hdr(RvCodePoints points);

/* Whether they have BT.709's primaries and an ordinary curve already. */
gboolean rv_code_points_are_plain(RvCodePoints points);

/* Brings interleaved 16-bit RGBA to those, in place. HDR is tone-mapped. */
gboolean rv_code_points_apply(RvCodePoints points, guint16 *pixels, int width, int height, GError **error);
