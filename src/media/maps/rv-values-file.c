#include "rv-values-file.h"

#include "rv-exr-output.h"
#include "rv-npy.h"
#include "rv-output-file.h"
#include "rv-srgb.h"

gboolean rv_is_values_name(const char *path)
{
    return rv_has_ending(path, "exr") || rv_has_ending(path, "npy");
}

static gboolean write_exr(const RvImage *image, const char *path, gboolean overwrite, GError **error)
{
    g_autoptr(GArray) planes = rv_exr_planes_new();
    for (int c = 0; c < image->channels; c++) {
        char *name;
        if (image->channels == 1)
            name = g_strdup("Y");
        else if (image->channels <= 4)
            name = g_strndup(&"RGBA"[c], 1);
        else
            name = g_strdup_printf("%04d", c);
        g_array_append_vals(planes,
                            &(RvExrPlane){.name = name, .values = rv_image_plane(image, c), .step = 1}, 1);
    }
    return rv_exr_write(&(RvExrContents){.width = image->width, .height = image->height, .planes = planes},
                        path, overwrite, error);
}

RvImage *rv_colour_for_exr(const RvImage *colour)
{
    RvImage *linear = rv_image_copy(colour);
    const float *alpha = linear->channels == 4 ? rv_image_plane(linear, 3) : NULL;
    for (int c = 0; c < MIN(linear->channels, 3); c++) {
        float *plane = rv_image_plane(linear, c);
        for (gsize i = 0; i < rv_image_area(linear); i++)
            plane[i] = rv_srgb_to_linear(plane[i]) * (alpha ? alpha[i] : 1);
    }
    return linear;
}

gboolean rv_values_write(const RvImage *image, const char *path, gboolean overwrite, GError **error)
{
    return rv_has_ending(path, "npy") ? rv_write_file(path, overwrite, rv_npy_write, image, error)
                                      : write_exr(image, path, overwrite, error);
}
