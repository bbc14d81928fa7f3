#include "rv-picture-file.h"

#include "rv-png.h"
#include "rv-vips.h"

enum { DEFAULT_JPEG_QUALITY = 95 };

gboolean rv_is_jpeg_name(const char *path)
{
    return rv_has_ending(path, "jpg") || rv_has_ending(path, "jpeg");
}

gboolean rv_picture_check_name(const char *path, GError **error)
{
    if (rv_is_jpeg_name(path) || rv_has_ending(path, "png") || rv_has_ending(path, "tif") ||
        rv_has_ending(path, "tiff"))
        return TRUE;
    rv_fail(error, RV_ERROR_USAGE, _("A picture's name must end in .png, .jpg or .tif"));
    return rv_blame(error, path);
}

/* It shares the picture's pixels. */
static VipsImage *wrap(const RvPicture *picture)
{
    rv_vips_start();
    VipsImage *image = vips_image_new_from_memory(rv_picture_rgba8(picture, 0), rv_picture_bytes(picture),
                                                  picture->width, picture->height, 4, VIPS_FORMAT_UCHAR);
    rv_vips_apply(&image, "copy", "interpretation", VIPS_INTERPRETATION_sRGB, NULL);
    VipsImage *bands = NULL;
    vips_extract_band(image, &bands, 0, "n", picture->has_alpha ? 4 : 3, NULL);
    g_object_unref(image);
    return bands;
}

static GBytes *take_encoded(int status, void *bytes, gsize size, GError **error)
{
    if (status == 0)
        return g_bytes_new_take(bytes, size);
    g_autofree char *complaint = rv_vips_take_complaint();
    rv_fail(error, RV_ERROR_FAILED, _("The picture cannot be written (%s)"), complaint);
    return NULL;
}

GBytes *rv_picture_encode_jpeg(const RvPicture *picture, RvJpegOptions options, GError **error)
{
    g_autoptr(RvPicture) opaque = rv_picture_on_white(picture);
    g_autoptr(RvVipsImage) image = wrap(opaque);
    void *bytes = NULL;
    gsize size = 0;
    const int status = vips_jpegsave_buffer(
        image, &bytes, &size, "Q", options.quality ? options.quality : DEFAULT_JPEG_QUALITY, "subsample_mode",
        options.halves_chroma ? VIPS_FOREIGN_SUBSAMPLE_ON : VIPS_FOREIGN_SUBSAMPLE_OFF, "strip", TRUE, NULL);
    return take_encoded(status, bytes, size, error);
}

static GBytes *encode_tiff(const RvPicture *picture, GError **error)
{
    g_autoptr(RvVipsImage) image = wrap(picture);
    void *bytes = NULL;
    gsize size = 0;
    const int status =
        vips_tiffsave_buffer(image, &bytes, &size, "compression", VIPS_FOREIGN_TIFF_COMPRESSION_LZW, "xres",
                             72 / 25.4, "yres", 72 / 25.4, NULL);
    return take_encoded(status, bytes, size, error);
}

static gboolean write_encoded(GBytes *bytes, const char *path, gboolean overwrite, GError **error)
{
    if (!bytes)
        return rv_blame(error, path);
    return rv_write_bytes(path, overwrite, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

gboolean rv_jpeg_write(const RvPicture *picture, RvJpegOptions options, const char *path, gboolean overwrite,
                       GError **error)
{
    g_autoptr(GBytes) bytes = rv_picture_encode_jpeg(picture, options, error);
    return write_encoded(bytes, path, overwrite, error);
}

gboolean rv_picture_write(const RvPicture *picture, const char *path, gboolean overwrite, GError **error)
{
    if (!rv_picture_check_name(path, error))
        return FALSE;
    if (rv_has_ending(path, "png"))
        return rv_write_file(path, overwrite, rv_png_write_picture, picture, error);
    if (rv_is_jpeg_name(path))
        return rv_jpeg_write(picture, (RvJpegOptions){0}, path, overwrite, error);
    g_autoptr(GBytes) bytes = encode_tiff(picture, error);
    return write_encoded(bytes, path, overwrite, error);
}

gboolean rv_map_write(const RvImage *map, const char *path, gboolean overwrite, GError **error)
{
    return rv_write_file(path, overwrite, rv_png_write_map, map, error);
}

GBytes *rv_map_encode(const RvImage *map, GError **error)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    const gboolean done = rv_png_write_map(stream, map, error);
    fclose(stream);
    g_autoptr(GBytes) encoded = g_bytes_new_with_free_func(bytes, size, free, bytes);
    return done ? g_steal_pointer(&encoded) : NULL;
}

RvImage *rv_map_decode(GBytes *bytes, GError **error)
{
    FILE *stream = fmemopen((void *)g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), "rb");
    if (!stream) {
        rv_fail_errno(error);
        return NULL;
    }
    RvImage *map = rv_png_read_map(stream, error);
    fclose(stream);
    return map;
}
