/* Colour at full size, in sRGB with straight alpha. Pictures are reference-counted, start zeroed, and are
 * read-only once shared.
 *
 * They are stored as interleaved bytes. Only this file, the kernels that run over whole rows and the calls to
 * other libraries rely on that; all other code goes through RvPixel. */
#pragma once

#include "rv-image.h"
#include "rv-key.h"

typedef struct {
    int width, height;
    gboolean has_alpha; /* Without it every pixel is opaque. */
    guint8 *rgba8;
} RvPicture;

/* In levels, from 0 to 255. */
typedef struct {
    float colour[3];
    float alpha;
} RvPixel;

RvPicture *rv_picture_new(int width, int height, gboolean has_alpha);
/* For a caller that writes every pixel, or else calls rv_picture_clear_if_cancelled(). */
RvPicture *rv_picture_new_unset(int width, int height, gboolean has_alpha);
/* Opaque and white. */
RvPicture *rv_picture_new_white(int width, int height);
/* Takes @rgba8, which g_free() must be able to free. It has alpha if any pixel is not opaque. */
RvPicture *rv_picture_new_take(int width, int height, guint8 *rgba8);
/* One channel gives grey. */
RvPicture *rv_picture_from_image(const RvImage *image);
RvPicture *rv_picture_ref(const RvPicture *picture);
/* Takes NULL too. */
void rv_picture_unref(RvPicture *picture);

/* A cancelled rv_parallel_rows() skips rows, and what they hold must not reach later code. */
void rv_picture_clear_if_cancelled(RvPicture *picture);

/* With the colours laid over a grey of that level, and the alpha as it was. */
RvPicture *rv_picture_over_grey(const RvPicture *picture, int level);
/* Opaque, for formats without transparency, where the colours hidden under it would show. */
RvPicture *rv_picture_on_white(const RvPicture *picture);
/* A copy of @count rows. */
RvPicture *rv_picture_copy_rows(const RvPicture *picture, int top, int count);
/* Copies all of @part, which must fit, to that place. */
void rv_picture_paste(RvPicture *picture, const RvPicture *part, int left, int top);
/* Two pictures of one size as one. */
RvPicture *rv_picture_beside(const RvPicture *left, const RvPicture *right);

/* The pixels as they are stored, for copying them whole, and their size. */
gpointer rv_picture_memory(const RvPicture *picture);
gsize rv_picture_bytes(const RvPicture *picture);
/* Adds those to @key. */
void rv_key_add_picture(RvKey *key, const RvPicture *picture);

/* Four bytes for each pixel, from row @y on. */
static inline guint8 *rv_picture_rgba8(const RvPicture *picture, int y)
{
    return picture->rgba8 + (gsize)y * (gsize)picture->width * 4;
}

/* The pixel must lie within the picture. */
static inline RvPixel rv_picture_get(const RvPicture *picture, int x, int y)
{
    const guint8 *bytes = rv_picture_rgba8(picture, y) + 4 * (gsize)x;
    return (RvPixel){.colour = {bytes[0], bytes[1], bytes[2]}, .alpha = bytes[3]};
}

/* Rounds to the nearest value that can be stored. */
static inline void rv_picture_set(RvPicture *picture, int x, int y, RvPixel pixel)
{
    guint8 *bytes = rv_picture_rgba8(picture, y) + 4 * (gsize)x;
    for (int c = 0; c < 3; c++)
        bytes[c] = (guint8)(pixel.colour[c] + 0.5f);
    bytes[3] = (guint8)(pixel.alpha + 0.5f);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvPicture, rv_picture_unref)
