/* Bringing a picture's own samples to sRGB or to linear light, through Little CMS and zimg. */
#pragma once

#include "rv-picture.h"

typedef struct RvConverter RvConverter;

/* For rows of @width pixels. @to is rv_srgb8, rv_srgb16 or rv_linear_floats. On the way to the first two, HDR
 * is tone-mapped; the last keeps all light, with 1 at 203 nits. */
RvConverter *rv_converter_new(const RvSampleFormat *from, const RvSampleFormat *to, int width);
/* From a row as rv_picture_read_row() gives it, which is spoilt. Several threads may call this at once. */
void rv_converter_pixels(const RvConverter *converter, float *rgba, void *out);
void rv_converter_free(RvConverter *converter);

/* A new reference to @picture itself if it has that format already. */
RvPicture *rv_picture_convert(const RvPicture *picture, const RvSampleFormat *to);
/* The same for rv_srgb8. A copy keeps @picture as its own samples. */
RvPicture *rv_picture_as_seen(const RvPicture *picture);

/* The same values in any other format, whatever colours they mean there. */
RvPicture *rv_picture_repack(const RvPicture *picture, const RvSampleFormat *to);
/* The picture's own samples, interleaved. */
RvPicture *rv_picture_own_as_rgb(const RvPicture *picture);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvConverter, rv_converter_free)
