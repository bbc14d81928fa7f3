/* Changing size. When shrinking, the filter widens so that every source pixel counts. */
#pragma once

#include "rv-picture.h"

typedef enum { RV_FILTER_LINEAR, RV_FILTER_CUBIC } RvFilter;

/* A part of a picture, in fractions of its width and height. */
typedef struct {
    float left, top, right, bottom;
} RvRegion;

#define RV_WHOLE ((RvRegion){0, 0, 1, 1})

static inline gboolean rv_region_equal(RvRegion a, RvRegion b)
{
    return a.left == b.left && a.top == b.top && a.right == b.right && a.bottom == b.bottom;
}

/* The same in whole pixels; never empty. */
typedef struct {
    int x, y, width, height;
} RvRect;

/* The pixels that @region covers in a picture of that size. */
RvRect rv_region_pixels(RvRegion region, int width, int height);
/* The way back. */
static inline RvRegion rv_rect_region(RvRect rect, int width, int height)
{
    return (RvRegion){(float)rect.x / (float)width, (float)rect.y / (float)height,
                      (float)(rect.x + rect.width) / (float)width,
                      (float)(rect.y + rect.height) / (float)height};
}

/* The pixel, of a map that covers @region, at a place in the whole picture. FALSE outside the region. */
static inline gboolean rv_region_find_pixel(RvRegion region, int width, int height, float x, float y,
                                            int *column, int *row)
{
    x = (x - region.left) / (region.right - region.left);
    y = (y - region.top) / (region.bottom - region.top);
    *column = (int)rv_clamp(x * (float)width, 0, (float)(width - 1));
    *row = (int)rv_clamp(y * (float)height, 0, (float)(height - 1));
    return x >= 0 && y >= 0 && x < 1 && y < 1;
}

RvImage *rv_image_resize(const RvImage *image, int width, int height, RvFilter filter);
RvImage *rv_image_resize_like(const RvImage *image, const RvImage *size);
/* The same, but a new reference to @image itself if it has that size already. */
RvImage *rv_image_fit(const RvImage *image, const RvImage *size);
/* In its own shape, with at most about that many pixels. */
RvImage *rv_image_shrink(const RvImage *image, double pixels);
RvImage *rv_image_crop(const RvImage *image, RvRegion region);
/* The same for pixels, which must lie within it. */
RvImage *rv_image_cut(const RvImage *image, RvRect rect);

/* Three channels, and a fourth if the picture has alpha. Planes are brought to sRGB. */
RvImage *rv_picture_to_image(const RvPicture *picture, RvRegion region, int width, int height,
                             RvFilter filter);
/* One channel. That of planes is their own luma, whatever their colours. */
RvImage *rv_picture_to_luma(const RvPicture *picture, RvRegion region, int width, int height);

/* In any format. Returns a new reference to @picture itself if it has that size already. */
RvPicture *rv_picture_resize(const RvPicture *picture, int width, int height);

/* Keys' cubic with a = -0.5, which interpolates. */
static inline float rv_cubic(float x)
{
    x = fabsf(x);
    return x < 1 ? (1.5f * x - 2.5f) * x * x + 1 : x < 2 ? ((-0.5f * x + 2.5f) * x - 4) * x + 2 : 0;
}
