/* Colour at full size. Pictures are reference-counted, start zeroed, and are read-only once shared.
 *
 * Nearly all are in rv_srgb8, with straight alpha, and most code knows no other. Where a source has more, its
 * sRGB copy carries its own samples, from which the eyes are made. Functions take only rv_srgb8 unless they
 * say "any format", which includes planes, or "interleaved". */
#pragma once

#include "rv-image.h"
#include "rv-key.h"
#include "rv-sample-format.h"

typedef struct RvPicture RvPicture;

enum { RV_LUMA, RV_CB, RV_CR, RV_ALPHA, RV_MOST_PLANES };

typedef struct {
    guint8 *data;
    gssize stride; /* In bytes. */
    int width, height;
    RvSampleType type;
} RvPlane;

struct RvPicture {
    int width, height;
    gboolean has_alpha; /* Without it every pixel is opaque. */
    union {
        guint8 *rgba8;
        void *samples;
    };
    const RvSampleFormat *format;
    RvPicture *own;                 /* What this is the sRGB copy of, or NULL. */
    RvPlane planes[RV_MOST_PLANES]; /* Only in a planar format. They lie in the samples, or in the lender. */
    gpointer lender;                /* If set, it owns the samples. */
    GDestroyNotify give_back;
};

/* In levels, from 0 to 255. */
typedef struct {
    float colour[3];
    float alpha;
} RvPixel;

RvPicture *rv_picture_new(int width, int height, gboolean has_alpha);
/* For a caller that writes every pixel, or else calls rv_picture_clear_if_cancelled(). */
RvPicture *rv_picture_new_unset(int width, int height, gboolean has_alpha);
/* The same in any format. */
RvPicture *rv_picture_new_in(const RvSampleFormat *format, int width, int height, gboolean has_alpha);
/* Planes that belong to @lender, which gets @give_back when the picture goes. @planes needs only its data and
 * its strides. */
RvPicture *rv_picture_new_lent(const RvSampleFormat *format, int width, int height, gboolean has_alpha,
                               const RvPlane *planes, gpointer lender, GDestroyNotify give_back);
/* Opaque and white. */
RvPicture *rv_picture_new_white(int width, int height);
/* Takes @samples, interleaved, which g_free() must be able to free. It has alpha if any pixel is not
 * opaque. */
RvPicture *rv_picture_new_take(const RvSampleFormat *format, int width, int height, void *samples);
/* One channel gives grey. */
RvPicture *rv_picture_from_image(const RvImage *image);
RvPicture *rv_picture_ref(const RvPicture *picture);
/* Takes NULL too. */
void rv_picture_unref(RvPicture *picture);

/* A cancelled rv_parallel_rows() skips rows, and what they hold must not reach later code. */
void rv_picture_clear_if_cancelled(RvPicture *picture);

/* With the colours laid over a grey of that level, and the alpha as it was. */
RvPicture *rv_picture_over_grey(const RvPicture *picture, int level);

/* These take any interleaved format, and leave the own samples behind. */

/* Opaque, for files without transparency, where the colours hidden under it would show. */
RvPicture *rv_picture_on_white(const RvPicture *picture);
/* Two pictures of one size as one. */
RvPicture *rv_picture_beside(const RvPicture *left, const RvPicture *right);

/* These take any format. Where chroma is halved, @left and @top are even. */

/* A copy of a part, which must lie within it. */
RvPicture *rv_picture_cut(const RvPicture *picture, int left, int top, int width, int height);
/* Copies all of @part, which must fit, to that place. */
void rv_picture_paste(RvPicture *picture, const RvPicture *part, int left, int top);

/* The size of its samples. */
gsize rv_picture_bytes(const RvPicture *picture);
/* Adds those to @key. */
void rv_key_add_picture(RvKey *key, const RvPicture *picture);

static inline gboolean rv_picture_is_planar(const RvPicture *picture)
{
    return picture->format->coding.matrix != 0;
}

/* The samples of a pixel, in any interleaved format. */
static inline gpointer rv_picture_at(const RvPicture *picture, int x, int y)
{
    return picture->rgba8 + ((gsize)y * (gsize)picture->width + (gsize)x) * rv_pixel_size(picture->format);
}

/* Its own samples, which may be itself. */
static inline const RvPicture *rv_picture_own(const RvPicture *picture)
{
    return picture->own ? picture->own : picture;
}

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
