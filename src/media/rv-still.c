#include "rv-still.h"

#include "rv-jpeg.h"
#include "rv-output-file.h"
#include "rv-profile.h"

#include <gexiv2/gexiv2.h>
#include <libavutil/intreadwrite.h>
#include <webp/demux.h>

gboolean rv_check_picture_size(gint64 width, gint64 height, GError **error)
{
    if (width < 1 || height < 1)
        return rv_fail(error, RV_ERROR_FAILED, _("The picture has no pixels"));
    if ((double)width * (double)height > RV_MOST_PIXELS)
        return rv_fail(error, RV_ERROR_FAILED, _("The picture has %.0f megapixels; the limit is %.0f"),
                       (double)width * (double)height / 1e6, RV_MOST_PIXELS / 1e6);
    return TRUE;
}

static gpointer start_exiv2(gpointer unused G_GNUC_UNUSED)
{
    gexiv2_initialize();
    gexiv2_log_set_level(GEXIV2_LOG_LEVEL_MUTE);
    return NULL;
}

/* gdk-pixbuf reads the orientation of JPEG and TIFF files only. */
static void note_orientation(GdkPixbuf *pixbuf, const char *path)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, start_exiv2, NULL);
    /* Exiv2 would take a relative name such as "http://a" for an address. */
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    GExiv2Metadata *metadata = gexiv2_metadata_new();
    if (gexiv2_metadata_open_path(metadata, absolute, NULL)) {
        g_autofree char *orientation =
            g_strdup_printf("%d", gexiv2_metadata_try_get_orientation(metadata, NULL));
        gdk_pixbuf_set_option(pixbuf, "orientation", orientation);
    }
    g_object_unref(metadata);
}

RvPicture *rv_picture_from_pixbuf(const GdkPixbuf *pixbuf)
{
    const int channels = gdk_pixbuf_get_n_channels(pixbuf);
    RvPicture *picture =
        rv_picture_new_unset(gdk_pixbuf_get_width(pixbuf), gdk_pixbuf_get_height(pixbuf), FALSE);
    guint8 least_alpha = 255;
    for (int y = 0; y < picture->height; y++) {
        const guint8 *in = gdk_pixbuf_read_pixels(pixbuf) + (gsize)y * gdk_pixbuf_get_rowstride(pixbuf);
        guint8 *out = rv_picture_row(picture, y);
        for (int x = 0; x < picture->width; x++, in += channels, out += 4) {
            memcpy(out, in, 3);
            out[3] = channels == 4 ? in[3] : 255;
            least_alpha = MIN(least_alpha, out[3]);
        }
    }
    picture->has_alpha = least_alpha < 255;
    return picture;
}

/* gdk-pixbuf passes on the profile of every format but WebP. */
static GBytes *find_profile(GdkPixbuf *pixbuf, GBytes *file)
{
    const char *encoded = gdk_pixbuf_get_option(pixbuf, "icc-profile");
    if (encoded) {
        gsize size;
        guchar *bytes = g_base64_decode(encoded, &size);
        return g_bytes_new_take(bytes, size);
    }
    WebPDemuxer *webp = WebPDemux(&(WebPData){g_bytes_get_data(file, NULL), g_bytes_get_size(file)});
    WebPChunkIterator found;
    GBytes *profile = webp && WebPDemuxGetChunk(webp, "ICCP", 1, &found)
                          ? g_bytes_new(found.chunk.bytes, found.chunk.size)
                          : NULL;
    WebPDemuxDelete(webp);
    return profile;
}

static void replace_pixels(GdkPixbuf *pixbuf, const RvPicture *picture)
{
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            memcpy(gdk_pixbuf_get_pixels(pixbuf) + (gsize)y * gdk_pixbuf_get_rowstride(pixbuf) +
                       x * gdk_pixbuf_get_n_channels(pixbuf),
                   rv_picture_row(picture, y) + 4 * x, 3);
}

static gboolean starts_like_a_picture(GBytes *file)
{
    g_autofree char *type =
        g_content_type_guess(NULL, g_bytes_get_data(file, NULL), MIN(g_bytes_get_size(file), 4096), NULL);
    return g_str_has_prefix(type, "image/");
}

/* Only for uncompressed rows: the size that a BMP declares for itself is often wrong. */
static gboolean bmp_is_cut_short(GBytes *file, int width, int height)
{
    const guint8 *bytes = g_bytes_get_data(file, NULL);
    if (g_bytes_get_size(file) < 34 || AV_RL32(bytes + 14) < 40 ||
        (AV_RL32(bytes + 30) != 0 && AV_RL32(bytes + 30) != 3))
        return FALSE;
    const gsize stride = ((gsize)width * AV_RL16(bytes + 28) + 31) / 32 * 4;
    return g_bytes_get_size(file) + 3 < AV_RL32(bytes + 10) + stride * height;
}

/* gdk-pixbuf fills in what these formats lack, and reports nothing. */
static gboolean is_cut_short(const char *format, GBytes *file, int width, int height)
{
    if (g_str_equal(format, "webp"))
        return g_bytes_get_size(file) + 1 <
               (gsize)AV_RL32((const guint8 *)g_bytes_get_data(file, NULL) + 4) + 8;
    return g_str_equal(format, "bmp") ? bmp_is_cut_short(file, width, height)
                                      : g_str_equal(format, "jpeg") && rv_jpeg_is_cut_short(file);
}

static GdkPixbuf *decode(const char *path, GBytes *file, GError **error)
{
    int width = 0, height = 0;
    GdkPixbufFormat *format = gdk_pixbuf_get_file_info(path, &width, &height);
    g_autofree char *name = format ? gdk_pixbuf_format_get_name(format) : g_strdup("");
    if (width > 0 && !rv_check_picture_size(width, height, error))
        return NULL;
    if (width > 0 && is_cut_short(name, file, width, height)) {
        rv_fail(error, RV_ERROR_FAILED, _("The file is truncated: part of the picture is missing"));
        return NULL;
    }
    g_autoptr(GError) cause = NULL;
    g_autoptr(GdkPixbuf) stored = gdk_pixbuf_new_from_file(path, &cause);
    if (!stored || cause) {
        if (!cause || g_error_matches(cause, GDK_PIXBUF_ERROR, GDK_PIXBUF_ERROR_UNKNOWN_TYPE) ||
            !starts_like_a_picture(file))
            rv_fail(error, RV_ERROR_FAILED, _("This is not a picture in a known format"));
        else
            rv_fail(error, RV_ERROR_FAILED, _("The picture is truncated or damaged (%s)"), cause->message);
        return NULL;
    }
    if (g_str_equal(name, "png") || g_str_equal(name, "webp"))
        note_orientation(stored, path);
    g_autoptr(RvPicture) inks = g_str_equal(name, "jpeg") ? rv_jpeg_read_inks(file) : NULL;
    if (inks)
        replace_pixels(stored, inks);
    return g_steal_pointer(&stored);
}

RvPicture *rv_still_read(const char *path, GError **error)
{
    g_autoptr(GBytes) file = rv_map_small_file(path, RV_LARGEST_PHOTO_FILE, error);
    g_autoptr(GdkPixbuf) stored = file ? decode(path, file, error) : NULL;
    if (!stored)
        return NULL;
    g_autoptr(GBytes) profile = find_profile(stored, file);
    g_autoptr(GdkPixbuf) upright = gdk_pixbuf_apply_embedded_orientation(stored);
    g_clear_object(&stored);
    RvPicture *picture = rv_picture_from_pixbuf(upright);
    if (profile)
        rv_profile_apply(profile, picture);
    return picture;
}
