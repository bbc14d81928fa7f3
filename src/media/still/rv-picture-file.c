#include "rv-picture-file.h"

#include "rv-converter.h"
#include "rv-dpx.h"
#include "rv-png.h"
#include "rv-profile.h"
#include "rv-vips.h"

enum { DEFAULT_JPEG_QUALITY = 95 };

gboolean rv_is_jpeg_name(const char *path)
{
    return rv_has_ending(path, "jpg") || rv_has_ending(path, "jpeg");
}

gboolean rv_is_tiff_name(const char *path)
{
    return rv_has_ending(path, "tif") || rv_has_ending(path, "tiff");
}

gboolean rv_picture_check_name(const char *path, GError **error)
{
    if (rv_is_jpeg_name(path) || rv_is_tiff_name(path) || rv_has_ending(path, "png") ||
        rv_has_ending(path, "dpx") || rv_has_ending(path, "exr"))
        return TRUE;
    rv_fail(error, RV_ERROR_USAGE, _("A picture's name must end in .png, .jpg, .tif, .dpx or .exr"));
    return rv_blame(error, path);
}

/* Its colours, over the full range of another type. */
static const RvSampleFormat *in_type(const RvSampleFormat *format, RvSampleType type, int bits)
{
    if (rv_sample_format_has_srgb_colours(format))
        return rv_sample_format_new((RvSampleFormat){.type = type, .bits = bits});
    return rv_sample_format_new((RvSampleFormat){.type = type,
                                                 .primaries = format->primaries,
                                                 .transfer = format->transfer,
                                                 .peak_nits = format->peak_nits,
                                                 .profile = format->profile});
}

const RvSampleFormat *rv_format_in_file(const RvSampleFormat *format, const char *path)
{
    const gboolean is_float = format->type == RV_SAMPLE_FLOAT;
    const gboolean is_linear = format->transfer == RV_TRANSFER_LINEAR;
    if (rv_has_ending(path, "exr"))
        return is_float && format->is_premultiplied ? format : &rv_linear_floats;
    /* Few programs read the tags that a video's frame would need as a picture. */
    g_autoptr(GBytes) profile = format->coding.is_video ? NULL : rv_profile_for(format);
    const RvSampleFormat *ordinary = format->type == RV_SAMPLE_BYTE ? &rv_srgb8 : &rv_srgb16;
    if (rv_is_jpeg_name(path) || rv_has_ending(path, "heic"))
        return profile && !is_linear ? in_type(format, RV_SAMPLE_BYTE, 0) : &rv_srgb8;
    if (rv_is_tiff_name(path))
        return profile && !format->is_premultiplied ? in_type(format, format->type, 0) : ordinary;
    const gboolean has_tags = profile || (!format->coding.is_video && rv_sample_format_has_hdr_curve(format));
    if (rv_has_ending(path, "png"))
        return has_tags && !is_float ? in_type(format, format->type, 0) : ordinary;
    if (rv_has_ending(path, "dpx"))
        return rv_sample_format_has_srgb_colours(format) && !is_float
                   ? in_type(format, format->type, format->bits)
                   : ordinary;
    return &rv_srgb8;
}

RvPicture *rv_picture_for_file(const RvPicture *picture, const char *path)
{
    const RvSampleFormat *format = rv_format_in_file(picture->format, path);
    const gboolean changes_colours =
        format == &rv_srgb8 || format == &rv_srgb16 || format == &rv_linear_floats;
    return changes_colours ? rv_picture_convert(picture, format) : rv_picture_repack(picture, format);
}

/* It shares the picture's pixels. */
static VipsImage *wrap(const RvPicture *picture, const char *xmp)
{
    static const VipsBandFormat types[] = {VIPS_FORMAT_UCHAR, VIPS_FORMAT_USHORT, VIPS_FORMAT_FLOAT};
    const RvSampleFormat *format = picture->format;
    rv_vips_limit_threads();
    g_autoptr(RvVipsImage) all = vips_image_new_from_memory(
        picture->samples, rv_picture_bytes(picture), picture->width, picture->height, 4, types[format->type]);
    VipsImage *image = NULL;
    vips_extract_band(all, &image, 0, "n", picture->has_alpha ? 4 : 3, NULL);
    rv_vips_apply(&image, "copy", "interpretation",
                  format->type == RV_SAMPLE_SHORT ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB,
                  NULL);
    g_autoptr(GBytes) profile = rv_sample_format_has_srgb_colours(format) ? NULL : rv_profile_for(format);
    if (profile)
        vips_image_set_blob_copy(image, VIPS_META_ICC_NAME, g_bytes_get_data(profile, NULL),
                                 g_bytes_get_size(profile));
    if (xmp)
        vips_image_set_blob_copy(image, VIPS_META_XMP_NAME, xmp, strlen(xmp));
    return image;
}

static GBytes *take_encoded(int status, void *bytes, gsize size, GError **error)
{
    if (status == 0)
        return g_bytes_new_take(bytes, size);
    g_autofree char *complaint = rv_vips_take_complaint();
    rv_fail(error, RV_ERROR_FAILED, _("The picture cannot be written (%s)"), complaint);
    return NULL;
}

GBytes *rv_picture_encode_jpeg(const RvPicture *picture, RvFileOptions options, GError **error)
{
    g_autoptr(RvPicture) opaque = rv_picture_on_white(picture);
    g_autoptr(RvVipsImage) image = wrap(opaque, options.xmp);
    if (*options.taken.time)
        vips_image_set_string(image, "exif-ifd2-DateTimeOriginal", options.taken.time);
    if (*options.taken.zone)
        vips_image_set_string(image, "exif-ifd2-OffsetTimeOriginal", options.taken.zone);
    const gboolean is_bare = picture->format == &rv_srgb8 && !options.xmp;
    void *bytes = NULL;
    gsize size = 0;
    const int status = vips_jpegsave_buffer(
        image, &bytes, &size, "Q", options.quality ? options.quality : DEFAULT_JPEG_QUALITY, "subsample_mode",
        options.halves_chroma ? VIPS_FOREIGN_SUBSAMPLE_ON : VIPS_FOREIGN_SUBSAMPLE_OFF, "strip", is_bare,
        NULL);
    return take_encoded(status, bytes, size, error);
}

static GBytes *encode_tiff(const RvPicture *picture, const char *xmp, GError **error)
{
    g_autoptr(RvVipsImage) image = wrap(picture, xmp);
    void *bytes = NULL;
    gsize size = 0;
    const int status = vips_tiffsave_buffer(
        image, &bytes, &size, "compression", VIPS_FOREIGN_TIFF_COMPRESSION_LZW, "bigtiff",
        rv_picture_bytes(picture) > G_MAXINT, "xres", 72 / 25.4, "yres", 72 / 25.4, NULL);
    return take_encoded(status, bytes, size, error);
}

static gboolean write_encoded(GBytes *bytes, const char *path, gboolean overwrite, GError **error)
{
    if (!bytes)
        return rv_blame(error, path);
    return rv_write_bytes(path, overwrite, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

static gboolean write_exr(const RvPicture *picture, RvExrTiming timing, const char *path, gboolean overwrite,
                          GError **error)
{
    g_autoptr(GArray) planes = rv_exr_planes_new();
    rv_exr_planes_add_picture(planes, picture, "", picture->has_alpha);
    const RvExrContents contents = {.width = picture->width,
                                    .height = picture->height,
                                    .planes = planes,
                                    .chromaticities = picture->format->chromaticities,
                                    .timing = timing};
    return rv_exr_write(&contents, path, overwrite, error);
}

gboolean rv_picture_write_with(const RvPicture *picture, RvFileOptions options, const char *path,
                               gboolean overwrite, GError **error)
{
    if (!rv_picture_check_name(path, error))
        return FALSE;
    g_autoptr(RvPicture) fitted = rv_picture_for_file(picture, path);
    if (rv_has_ending(path, "png"))
        return rv_write_file(path, overwrite, rv_png_write_picture, &(RvPngPicture){fitted, options.xmp},
                             error);
    if (rv_has_ending(path, "exr"))
        return write_exr(fitted, options.timing, path, overwrite, error);
    g_autoptr(GBytes) bytes = NULL;
    if (rv_is_jpeg_name(path))
        bytes = rv_picture_encode_jpeg(fitted, options, error);
    else if (rv_is_tiff_name(path))
        bytes = encode_tiff(fitted, options.xmp, error);
    else
        bytes = rv_dpx_encode(fitted, options.dpx_label, &options.timing, error);
    return write_encoded(bytes, path, overwrite, error);
}

gboolean rv_picture_write(const RvPicture *picture, const char *path, gboolean overwrite, GError **error)
{
    return rv_picture_write_with(picture, (RvFileOptions){0}, path, overwrite, error);
}

gboolean rv_map_write(const RvImage *map, const char *path, gboolean overwrite, GError **error)
{
    return rv_write_file(path, overwrite, rv_png_write_map, map, error);
}

static GBytes *encode_in_memory(RvWriteFunc write, const void *data, GError **error)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    const gboolean done = write(stream, data, error);
    fclose(stream);
    g_autoptr(GBytes) encoded = g_bytes_new_with_free_func(bytes, size, free, bytes);
    return done ? g_steal_pointer(&encoded) : NULL;
}

GBytes *rv_picture_encode_png(const RvPicture *picture, GError **error)
{
    return encode_in_memory(rv_png_write_picture, &(RvPngPicture){.picture = picture}, error);
}

GBytes *rv_map_encode(const RvImage *map, GError **error)
{
    return encode_in_memory(rv_png_write_map, map, error);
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
