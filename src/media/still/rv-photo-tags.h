/* What a photo's file says of itself that libvips does not pass on. */
#pragma once

#include "rv-photo.h"

/* MPO and spatial HEIC hold two pictures. JPS, PNS and a PNG with sTER are packed. */
RvTraits rv_photo_find_stereo(const char *path, GBytes *file);

/* The primaries and the transfer, from PNG's cICP or HEIF's nclx. FALSE if there are none, or if a profile
 * goes before them. @is_narrow receives whether black and white stand at 16 and 235 of 255. */
gboolean rv_photo_find_code_points(GBytes *file, RvSampleFormat *format, gboolean *is_narrow);

/* The GBytes of a JPEG's packets of XMP: the standard one, and the extended one put together. */
GPtrArray *rv_jpeg_find_xmp(GBytes *file);

/* Whether it is an animated PNG or an AVIF sequence, which FFmpeg reads. */
gboolean rv_photo_is_sequence(GBytes *file);

/* The bits of a sample, from the header of a PNG, a TIFF or a DPX. 8 if it has fewer, and for other files. */
int rv_photo_peek_bits(GBytes *file);

/* Whether that text stands at that offset. */
gboolean rv_bytes_have(GBytes *file, gsize offset, const char *text);

/* The other eye's JPEG within an MPO, or NULL. */
GBytes *rv_mpo_find_second(GBytes *file);
/* For both eyes side by side: whether its tags or its name put the right eye on the left. */
gboolean rv_photo_is_crossed(const char *path, GBytes *file);
