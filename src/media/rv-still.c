#include "rv-still.h"

#include "rv-output-file.h"

#include <gexiv2/gexiv2.h>
#include <glib/gstdio.h>
#include <jpeglib.h>
#include <lcms2.h>
#include <setjmp.h>

#include <jerror.h>

gboolean rv_check_picture_size(gint64 width, gint64 height, GError **error)
{
    if (width < 1 || height < 1)
        return rv_fail(error, RV_ERROR_FAILED, _("The picture has no pixels"));
    if ((double)width * (double)height > RV_MOST_PIXELS)
        return rv_fail(error, RV_ERROR_FAILED, _("The picture has %.0f megapixels; the limit is %.0f"),
                       (double)width * (double)height / 1e6, RV_MOST_PIXELS / 1e6);
    return TRUE;
}

static void leave_jpeg(j_common_ptr jpeg)
{
    longjmp(*(jmp_buf *)jpeg->client_data, 1);
}

static void watch_jpeg(j_common_ptr jpeg, int level G_GNUC_UNUSED)
{
    if (jpeg->err->msg_code == JWRN_JPEG_EOF || jpeg->err->msg_code == JWRN_HIT_MARKER)
        leave_jpeg(jpeg);
}

/* gdk-pixbuf paints the missing part of a JPEG grey and reports success. Decoding at an eighth of the size
 * finds the gap cheaply. A file that lacks only its closing marker has lost nothing. */
static gboolean jpeg_is_cut_short(FILE *file)
{
    jmp_buf escape;
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &escape};
    errors.error_exit = leave_jpeg;
    errors.emit_message = watch_jpeg;
    if (setjmp(escape) == 0) {
        jpeg_create_decompress(&jpeg);
        jpeg_stdio_src(&jpeg, file);
        jpeg_read_header(&jpeg, TRUE);
        jpeg.scale_denom = 8;
        jpeg_start_decompress(&jpeg);
        JSAMPARRAY row = jpeg.mem->alloc_sarray((j_common_ptr)&jpeg, JPOOL_IMAGE, jpeg.output_width * 4, 1);
        while (jpeg.output_scanline + 1 < jpeg.output_height)
            jpeg_read_scanlines(&jpeg, row, 1);
    }
    const gboolean cut = errors.msg_code == JWRN_JPEG_EOF || errors.msg_code == JWRN_HIT_MARKER;
    jpeg_destroy_decompress(&jpeg);
    return cut;
}

static gboolean check_jpeg(const char *path, GError **error)
{
    FILE *file = g_fopen(path, "rbe");
    if (!file)
        return rv_fail_errno(error);
    const gboolean cut = jpeg_is_cut_short(file);
    fclose(file);
    return !cut ||
           rv_fail(error, RV_ERROR_FAILED, _("The file is truncated: part of the picture is missing"));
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

static void convert_to_srgb(RvPicture *picture, const char *encoded_profile)
{
    gsize size;
    g_autofree guchar *bytes = g_base64_decode(encoded_profile, &size);
    cmsHPROFILE profile = cmsOpenProfileFromMem(bytes, (cmsUInt32Number)size);
    if (!profile)
        return;
    /* Converting sRGB to itself would move some pixels by a level. */
    char description[64] = "";
    cmsGetProfileInfoASCII(profile, cmsInfoDescription, "en", "US", description, sizeof description);
    const gboolean is_srgb =
        g_str_has_prefix(description, "sRGB IEC61966") || g_str_equal(description, "sRGB built-in");
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform = is_srgb || cmsGetColorSpace(profile) != cmsSigRgbData
                                  ? NULL
                                  : cmsCreateTransform(profile, TYPE_RGBA_8, srgb, TYPE_RGBA_8,
                                                       INTENT_PERCEPTUAL, cmsFLAGS_COPY_ALPHA);
    if (transform) {
        cmsDoTransform(transform, picture->pixels, picture->pixels,
                       (cmsUInt32Number)picture->width * picture->height);
        cmsDeleteTransform(transform);
    }
    cmsCloseProfile(srgb);
    cmsCloseProfile(profile);
}

RvPicture *rv_picture_from_pixbuf(const GdkPixbuf *pixbuf)
{
    const int channels = gdk_pixbuf_get_n_channels(pixbuf);
    RvPicture *picture = rv_picture_new(gdk_pixbuf_get_width(pixbuf), gdk_pixbuf_get_height(pixbuf), FALSE);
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

RvPicture *rv_still_read(const char *path, GError **error)
{
    int width = 0, height = 0;
    if (!rv_check_readable(path, error))
        return NULL;
    GdkPixbufFormat *format = gdk_pixbuf_get_file_info(path, &width, &height);
    g_autofree char *name = format ? gdk_pixbuf_format_get_name(format) : g_strdup("");
    if (width > 0 && !rv_check_picture_size(width, height, error))
        return NULL;
    if (g_str_equal(name, "jpeg") && !check_jpeg(path, error))
        return NULL;

    g_autoptr(GError) cause = NULL;
    g_autoptr(GdkPixbuf) stored = gdk_pixbuf_new_from_file(path, &cause);
    if (!stored) {
        if (format && cause)
            rv_fail(error, RV_ERROR_FAILED, _("The picture is truncated or damaged (%s)"), cause->message);
        else
            rv_fail(error, RV_ERROR_FAILED, _("This is not a picture in a known format"));
        return NULL;
    }
    if (g_str_equal(name, "png") || g_str_equal(name, "webp"))
        note_orientation(stored, path);
    g_autoptr(GdkPixbuf) upright = gdk_pixbuf_apply_embedded_orientation(stored);
    RvPicture *picture = rv_picture_from_pixbuf(upright);
    const char *profile = gdk_pixbuf_get_option(stored, "icc-profile");
    if (profile)
        convert_to_srgb(picture, profile);
    return picture;
}
