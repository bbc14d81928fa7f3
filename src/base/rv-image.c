#include "rv-image.h"

#include "rv-buffer.h"
#include "rv-error.h"

static RvImage *wrap(int width, int height, int channels, float *data)
{
    g_assert(width > 0 && height > 0 && channels > 0);
    RvImage *image = g_atomic_rc_box_new(RvImage);
    *image = (RvImage){width, height, channels, data};
    return image;
}

RvImage *rv_image_new(int width, int height, int channels)
{
    return wrap(width, height, channels, rv_buffer_new_zeroed(sizeof(float) * width * height * channels));
}

RvImage *rv_image_new_unset(int width, int height, int channels)
{
    return wrap(width, height, channels, rv_buffer_new(sizeof(float) * width * height * channels));
}

RvImage *rv_image_new_like(const RvImage *size, int channels)
{
    return rv_image_new(size->width, size->height, channels);
}

RvImage *rv_image_new_filled(int width, int height, float value)
{
    RvImage *image = rv_image_new_unset(width, height, 1);
    for (gsize i = 0; i < rv_image_area(image); i++)
        image->data[i] = value;
    return image;
}

RvImage *rv_image_copy(const RvImage *image)
{
    RvImage *copy = rv_image_new_unset(image->width, image->height, image->channels);
    memcpy(copy->data, image->data, rv_image_area(image) * image->channels * sizeof(float));
    return copy;
}

RvImage *rv_image_copy_channel(const RvImage *image, int channel)
{
    const RvImage plane = {image->width, image->height, 1, rv_image_plane(image, channel)};
    return rv_image_copy(&plane);
}

RvImage *rv_image_mirror(const RvImage *image)
{
    RvImage *mirror = rv_image_new_like(image, image->channels);
    for (gsize start = 0; start < rv_image_area(image) * image->channels; start += image->width)
        for (int x = 0; x < image->width; x++)
            mirror->data[start + x] = image->data[start + image->width - 1 - x];
    return mirror;
}

RvImage *rv_image_ref(const RvImage *image)
{
    return g_atomic_rc_box_acquire((gpointer)image);
}

static void clear_image(gpointer image)
{
    rv_buffer_free(((RvImage *)image)->data);
}

void rv_image_unref(RvImage *image)
{
    if (image)
        g_atomic_rc_box_release_full(image, clear_image);
}

void rv_image_clear_if_cancelled(RvImage *image)
{
    if (!rv_check_not_cancelled(NULL))
        memset(image->data, 0, rv_image_area(image) * image->channels * sizeof(float));
}

void rv_image_replace(RvImage **slot, RvImage *image)
{
    rv_image_unref(*slot);
    *slot = image;
}

RV_VECTORISED void rv_image_rescale(RvImage *image, float factor, float offset)
{
    const gsize count = rv_image_area(image) * image->channels;
    for (gsize i = 0; i < count; i++)
        image->data[i] = image->data[i] * factor + offset;
}

float rv_image_length(const RvImage *image, float percent)
{
    return percent / 100 * sqrtf((float)rv_image_area(image));
}

void rv_fit_area(int *width, int *height, double pixels)
{
    const double scale = sqrt(pixels / ((double)*width * *height));
    if (scale >= 1)
        return;
    *width = MAX(1, (int)lround(*width * scale));
    *height = MAX(1, (int)lround(*height * scale));
}

gboolean rv_alpha_is_opaque(const RvImage *alpha)
{
    for (gsize i = 0; i < rv_image_area(alpha); i++)
        if (alpha->data[i] < 0.99f)
            return FALSE;
    return TRUE;
}
