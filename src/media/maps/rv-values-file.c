#include "rv-values-file.h"

#include "rv-exr.h"
#include "rv-output-file.h"
#include "rv-srgb.h"

gboolean rv_is_values_name(const char *path)
{
    return rv_has_ending(path, "exr") || rv_has_ending(path, "npy");
}

/* Version 1.0 of the format: a line of text, padded to a multiple of 64 bytes, and then the numbers. */
static gboolean write_npy(FILE *stream, const void *data, GError **error G_GNUC_UNUSED)
{
    const RvImage *image = data;
    g_autofree char *third = image->channels > 1 ? g_strdup_printf(", %d", image->channels) : g_strdup("");
    g_autofree char *header =
        g_strdup_printf("{'descr': '%cf4', 'fortran_order': False, 'shape': (%d, %d%s), }",
                        G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>', image->height, image->width, third);
    fprintf(stream, "\x93NUMPY%c%c%c%c%-117s\n", 1, 0, 118, 0, header);
    g_autofree float *row = g_new(float, (gsize)image->width * image->channels);
    for (int y = 0; y < image->height; y++) {
        for (int c = 0; c < image->channels; c++)
            for (int x = 0; x < image->width; x++)
                row[(gsize)x * image->channels + c] = rv_image_row(image, c, y)[x];
        fwrite(row, sizeof *row * image->channels, image->width, stream);
    }
    return TRUE;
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
    return rv_has_ending(path, "npy")
               ? rv_write_file(path, overwrite, write_npy, image, error)
               : rv_write_named_file(path, NULL, overwrite, rv_exr_write, image, error);
}
