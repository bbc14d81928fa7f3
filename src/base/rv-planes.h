/* Pictures that are planes of Y′CbCr, as codecs give and take them. Their rows become RGB only in passing, in
 * floats, with room below black and above white. So reading and writing again returns every code. */
#pragma once

#include "rv-picture.h"

/* Row @y of a picture in any format, as rv_samples_unpack() gives it. */
void rv_picture_read_row(const RvPicture *picture, int y, float *rgba);
/* One pixel of it. Its chroma is that of the nearest sample. */
void rv_picture_read_pixel(const RvPicture *picture, int x, int y, float rgba[4]);
/* A pixel of the picture's own samples as other programs tell it: whole numbers at the file's bits, or
 * floats. */
void rv_picture_read_own(const RvPicture *picture, int x, int y, float rgba[4]);

/* Stores @count pixels, from column @x on, in row @y and the next. The second is NULL at the picture's end.
 * Where chroma is halved, @x and @y must be even. */
void rv_picture_write_rows(RvPicture *picture, int x, int y, int count, const float *const rows[2]);

/* Turns the first three channels of @image from codes of @format into red, green and blue, and a fourth into
 * alpha, all from 0 to 1. If it has one channel, that becomes luma. */
void rv_image_decode(RvImage *image, const RvSampleFormat *format);

/* @count samples of a plane's row, from column @x on, as the numbers that they are, and back. */
void rv_plane_read(const RvPlane *plane, int x, int y, int count, float *codes);
void rv_plane_write(const RvPlane *plane, int x, int y, int count, const float *codes, float largest);

/* From a format's codes to RGB. */
typedef struct {
    float black, grey, luma;
    float red_by_cr, green_by_cb, green_by_cr, blue_by_cb;
} RvDecoding;

RvDecoding rv_decoding_of(const RvSampleFormat *format);

static inline void rv_decode(const RvDecoding *d, float luma, float cb, float cr, float *red, float *green,
                             float *blue)
{
    const float level = (luma - d->black) * d->luma;
    *red = level + d->red_by_cr * (cr - d->grey);
    *green = level + d->green_by_cb * (cb - d->grey) + d->green_by_cr * (cr - d->grey);
    *blue = level + d->blue_by_cb * (cb - d->grey);
}

static inline float rv_plane_code(const RvPlane *plane, int x, int y)
{
    const void *row = plane->data + y * plane->stride;
    return plane->type == RV_SAMPLE_BYTE ? (float)((const guint8 *)row)[x] : (float)((const guint16 *)row)[x];
}

/* The colour that rv_picture_read_pixel() gives, for a caller that reads many. */
static inline void rv_planes_pixel(const RvDecoding *decoding, const RvPicture *picture, int x, int y,
                                   float rgb[3])
{
    const RvPlane *planes = picture->planes;
    const int column = x >> picture->format->coding.chroma_shift[0];
    const int row = y >> picture->format->coding.chroma_shift[1];
    rv_decode(decoding, rv_plane_code(&planes[RV_LUMA], x, y), rv_plane_code(&planes[RV_CB], column, row),
              rv_plane_code(&planes[RV_CR], column, row), &rgb[0], &rgb[1], &rgb[2]);
}
