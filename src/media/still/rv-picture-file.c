#include "rv-picture-file.h"

#include "rv-png.h"
#include "rv-still.h"

static const char *format_named_by(const char *path)
{
    static const char *const formats[][2] = {
        {".png", "png"}, {".jpg", "jpeg"}, {".jpeg", "jpeg"}, {".tif", "tiff"}, {".tiff", "tiff"}};
    const char *extension = strrchr(path, '.');
    for (gsize i = 0; extension && i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(extension, formats[i][0]) == 0)
            return formats[i][1];
    return NULL;
}

gboolean rv_picture_check_name(const char *path, GError **error)
{
    if (format_named_by(path))
        return TRUE;
    rv_fail(error, RV_ERROR_USAGE, _("A picture's name must end in .png, .jpg or .tif"));
    return rv_blame(error, path);
}

/* JPEG has no transparency, and the colours hidden under it are arbitrary: show white there. */
static GdkPixbuf *opaque_pixbuf(const RvPicture *picture)
{
    GdkPixbuf *pixbuf = gdk_pixbuf_new(GDK_COLORSPACE_RGB, FALSE, 8, picture->width, picture->height);
    for (int y = 0; y < picture->height; y++) {
        const guint8 *in = rv_picture_row(picture, y);
        guint8 *out = gdk_pixbuf_get_pixels(pixbuf) + (gsize)y * gdk_pixbuf_get_rowstride(pixbuf);
        for (int x = 0; x < picture->width; x++, in += 4)
            for (int c = 0; c < 3; c++)
                *out++ = (guint8)(255 - ((255 - in[c]) * in[3] + 127) / 255);
    }
    return pixbuf;
}

static GBytes *encode(const RvPicture *picture, const char *format, GError **error)
{
    const gboolean is_jpeg = g_str_equal(format, "jpeg");
    g_autoptr(GdkPixbuf) pixbuf =
        is_jpeg || !picture->has_alpha
            ? opaque_pixbuf(picture)
            : gdk_pixbuf_new_from_data(picture->pixels, GDK_COLORSPACE_RGB, TRUE, 8, picture->width,
                                       picture->height, 4 * picture->width, NULL, NULL);
    char *bytes;
    gsize size;
    /* TIFF's compression 5 is LZW. */
    if (!gdk_pixbuf_save_to_buffer(pixbuf, &bytes, &size, format, error, is_jpeg ? "quality" : "compression",
                                   is_jpeg ? "95" : "5", NULL))
        return NULL;
    return g_bytes_new_take(bytes, size);
}

gboolean rv_picture_write(const RvPicture *picture, const char *path, gboolean overwrite, GError **error)
{
    if (!rv_picture_check_name(path, error))
        return FALSE;
    const char *format = format_named_by(path);
    if (g_strcmp0(format, "png") == 0)
        return rv_write_file(path, overwrite, rv_png_write_picture, picture, error);
    g_autoptr(GBytes) bytes = encode(picture, format, error);
    if (!bytes)
        return rv_blame(error, path);
    return rv_write_bytes(path, overwrite, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

gboolean rv_map_write(const RvImage *map, const char *path, gboolean overwrite, GError **error)
{
    return rv_write_file(path, overwrite, rv_png_write_map, map, error);
}

GBytes *rv_picture_encode_jpeg(const RvPicture *picture, GError **error)
{
    return encode(picture, "jpeg", error);
}

RvPicture *rv_picture_decode(GBytes *bytes, GError **error)
{
    g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(bytes);
    g_autoptr(GdkPixbuf) pixbuf = gdk_pixbuf_new_from_stream(stream, NULL, error);
    return pixbuf ? rv_picture_from_pixbuf(pixbuf) : NULL;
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
