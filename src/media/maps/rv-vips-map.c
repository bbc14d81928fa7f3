#include "rv-vips-map.h"

#include "rv-photo.h"
#include "rv-vips.h"

static RvImage *take_grey(VipsImage *image, float white, GError **error)
{
    const int bands = vips_image_get_bands(image);
    g_autoptr(RvVipsImage) floats = NULL;
    g_autofree float *values =
        vips_cast_float(image, &floats, NULL) == 0 ? vips_image_write_to_memory(floats, NULL) : NULL;
    if (!values) {
        rv_vips_fail_damaged(error);
        return NULL;
    }
    g_autoptr(RvImage) map = rv_image_new(vips_image_get_width(image), vips_image_get_height(image), 1);
    gsize coloured = 0;
    for (gsize i = 0; i < rv_image_area(map); i++) {
        const float *pixel = values + i * bands;
        map->data[i] = pixel[bands >= 3] / white;
        coloured += bands >= 3 &&
                    fabsf(pixel[0] - pixel[1]) + fabsf(pixel[2] - pixel[1]) > 0.1f * rv_max(white, pixel[1]);
    }
    if (coloured <= rv_image_area(map) / 10)
        return g_steal_pointer(&map);
    rv_fail(error, RV_ERROR_FAILED, _("This picture is in colour; a depth map must be grey"));
    return NULL;
}

RvImage *rv_vips_decode_map(GBytes *file, gboolean upright, float *white, GError **error)
{
    const char *loader = rv_vips_find_loader(file);
    g_autoptr(RvVipsImage) image =
        loader ? rv_vips_open(loader, file, VIPS_ACCESS_RANDOM, VIPS_FAIL_ON_TRUNCATED) : NULL;
    if (image && !rv_check_picture_size(vips_image_get_width(image), vips_image_get_height(image), error))
        return NULL;
    if (!image || (upright && !rv_vips_apply(&image, "autorot", NULL))) {
        rv_vips_fail_damaged(error);
        return NULL;
    }
    const VipsBandFormat format = vips_image_get_format(image);
    if (format == VIPS_FORMAT_UCHAR)
        *white = G_MAXUINT8;
    else if (format == VIPS_FORMAT_USHORT)
        *white = G_MAXUINT16;
    else
        *white = 1;
    return take_grey(image, *white, error);
}
