/* What a photo's file says of itself that libvips does not pass on. */
#pragma once

#include "rv-code-points.h"
#include "rv-photo.h"

/* MPO and spatial HEIC hold two pictures. JPS, PNS and a PNG with sTER are packed. */
RvTraits rv_photo_find_stereo(const char *path, GBytes *file);

/* From PNG's cICP or HEIF's nclx. FALSE if there are none, or if a profile goes before them. */
gboolean rv_photo_find_code_points(GBytes *file, RvCodePoints *points);

/* Whether it is an animated PNG or an AVIF sequence, which FFmpeg reads. */
gboolean rv_photo_is_sequence(GBytes *file);

/* Whether that text stands at that offset. */
gboolean rv_bytes_have(GBytes *file, gsize offset, const char *text);
