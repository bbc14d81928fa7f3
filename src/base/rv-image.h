/* Maps of floats. They are reference-counted, start zeroed, and are read-only once shared. */
#pragma once

#include "rv-math.h"

/* Planar floats: every map, and colour at the working size (sRGB-encoded, 0 to 1). */
typedef struct {
    int width, height, channels;
    float *data;
} RvImage;

RvImage *rv_image_new(int width, int height, int channels);
/* For a caller that writes every pixel, or else calls rv_image_clear_if_cancelled(). */
RvImage *rv_image_new_unset(int width, int height, int channels);
RvImage *rv_image_new_like(const RvImage *size, int channels);
RvImage *rv_image_new_filled(int width, int height, float value);
RvImage *rv_image_copy(const RvImage *image);
RvImage *rv_image_copy_channel(const RvImage *image, int channel);
RvImage *rv_image_mirror(const RvImage *image); /* Left for right. */
RvImage *rv_image_ref(const RvImage *image);
void rv_image_unref(RvImage *image);

/* A cancelled rv_parallel_rows() skips rows, and what they hold must not reach later code. */
void rv_image_clear_if_cancelled(RvImage *image);

/* Drops the image in @slot and puts @image there. */
void rv_image_replace(RvImage **slot, RvImage *image);

/* Turns every value into value × @factor + @offset. */
void rv_image_rescale(RvImage *image, float factor, float offset);

/* The pixels of an image that lie @percent of its size apart. Size is √(width × height), so that a length
 * means the same at any resolution and a panorama costs no more than a square. */
float rv_image_length(const RvImage *image, float percent);

/* The pixels in one channel. */
static inline gsize rv_image_area(const RvImage *image)
{
    return (gsize)image->width * (gsize)image->height;
}

/* The start of one channel. */
static inline float *rv_image_plane(const RvImage *image, int channel)
{
    return image->data + (gsize)channel * rv_image_area(image);
}

/* One channel as an image of its own, over the same memory. It cannot be referenced. */
static inline RvImage rv_image_view(const RvImage *image, int channel)
{
    return (RvImage){image->width, image->height, 1, rv_image_plane(image, channel)};
}

/* The start of one row of it. */
static inline float *rv_image_row(const RvImage *image, int channel, int y)
{
    return rv_image_plane(image, channel) + (gsize)y * (gsize)image->width;
}

/* Outside the image the border repeats. */
static inline float rv_image_at(const RvImage *image, int channel, int x, int y)
{
    return rv_image_row(image, channel, rv_clamp_index(y, image->height))[rv_clamp_index(x, image->width)];
}

/* Bilinear, with pixel centres at whole numbers. */
static inline float rv_image_sample(const RvImage *image, int channel, float x, float y)
{
    x = rv_clamp(x, 0, (float)(image->width - 1));
    y = rv_clamp(y, 0, (float)(image->height - 1));
    const int left = (int)x, top = (int)y, right = MIN(left + 1, image->width - 1);
    const float *upper = rv_image_row(image, channel, top);
    const float *lower = rv_image_row(image, channel, MIN(top + 1, image->height - 1));
    const float across = x - (float)left;
    return rv_mix(rv_mix(upper[left], upper[right], across), rv_mix(lower[left], lower[right], across),
                  y - (float)top);
}

/* Whether every value of the first channel is all but 1. */
gboolean rv_alpha_is_opaque(const RvImage *alpha);

/* Shrinks a size to at most about @pixels, keeping its shape. Never enlarges. */
void rv_fit_area(int *width, int *height, double pixels);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvImage, rv_image_unref)
