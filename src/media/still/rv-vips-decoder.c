/* The usual formats of photos, through libvips. */
#include "rv-photo-tags.h"
#include "rv-photo.h"
#include "rv-vips.h"

#include <lcms2.h>

/* libvips has others, but they read documents, or start ImageMagick, which can open other files. */
static const char *const loaders[] = {"jpegload_source", "pngload_source",  "tiffload_source",
                                      "webpload_source", "heifload_source", "gifload_source",
                                      "jxlload_source",  "jp2kload_source", "ppmload_source"};

static const char *find_loader(GBytes *file)
{
    rv_vips_start();
    g_autoptr(RvVipsSource) source =
        vips_source_new_from_memory(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    for (gsize i = 0; i < G_N_ELEMENTS(loaders); i++)
        if (vips_type_find("VipsForeignLoad", loaders[i]) && vips_foreign_is_a_source(loaders[i], source))
            return loaders[i];
    /* libvips knows a TIFF by its directory, which a truncated one has lost. */
    const void *start = g_bytes_get_region(file, 1, 0, 4);
    return start && (!memcmp(start, "II*\0", 4) || !memcmp(start, "MM\0*", 4)) ? "tiffload_source" : NULL;
}

static gboolean recognises(const char *path G_GNUC_UNUSED, GBytes *file)
{
    return find_loader(file) != NULL;
}

/* Only the header is read yet. @file must outlive the result. */
static VipsImage *open_image(const char *loader, GBytes *file, VipsFailOn strictness)
{
    g_autoptr(RvVipsSource) source =
        vips_source_new_from_memory(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    VipsImage *image = NULL;
    /* The product's own limit on pixels stands in for libheif's on each side. */
    const char *unlimited = g_str_equal(loader, "heifload_source") ? "unlimited" : NULL;
    vips_call(loader, source, &image, "access", VIPS_ACCESS_SEQUENTIAL, "fail_on", strictness, unlimited,
              TRUE, NULL);
    return image;
}

static gboolean replace(VipsImage **image, int status, VipsImage *result)
{
    if (status != 0)
        return FALSE;
    g_object_unref(*image);
    *image = result;
    return TRUE;
}

static gboolean rescale(VipsImage **image, double factor, double offset, VipsBandFormat format)
{
    VipsImage *scaled = NULL, *cast = NULL;
    int status = vips_linear1(*image, &scaled, factor, offset, NULL);
    if (!replace(image, status, scaled))
        return FALSE;
    status = vips_cast(*image, &cast, format, NULL);
    return replace(image, status, cast);
}

static gboolean is_deep(VipsImage *image)
{
    return vips_image_get_format(image) == VIPS_FORMAT_USHORT;
}

static gboolean call_it_rgb_or_grey(VipsImage **image)
{
    const gboolean is_grey = vips_image_get_bands(*image) < 3;
    const VipsInterpretation shallow = is_grey ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB;
    const VipsInterpretation deep = is_grey ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16;
    return rv_vips_apply(image, "copy", "interpretation", is_deep(*image) ? deep : shallow, NULL);
}

/* Floats run from 0 to 1 like any other samples. Only those that go well past it are taken for linear light.
 */
static gboolean make_floats_whole(VipsImage **image, RvTraits *traits)
{
    VipsImage *held = vips_image_copy_memory(*image);
    double brightest = 0;
    if (!replace(image, held == NULL, held) || vips_max(*image, &brightest, NULL) != 0)
        return FALSE;
    *traits |= brightest > 2 ? RV_TRAIT_HDR : 0;
    if (brightest > 2 && !vips_image_get_typeof(*image, VIPS_META_ICC_NAME) &&
        !rv_vips_apply(image, "gamma", "exponent", 2.2, NULL))
        return FALSE;
    return rescale(image, 65535, 0.5, VIPS_FORMAT_USHORT);
}

/* Leaves RGB, grey or CMYK, in 8 or 16 bits. */
static gboolean simplify(VipsImage **image, RvTraits *traits)
{
    const VipsInterpretation space = vips_image_get_interpretation(*image);
    const VipsBandFormat format = vips_image_get_format(*image);
    if (space == VIPS_INTERPRETATION_LAB || space == VIPS_INTERPRETATION_LABQ ||
        space == VIPS_INTERPRETATION_LABS || space == VIPS_INTERPRETATION_XYZ) {
        VipsImage *rgb = NULL;
        const int status = vips_colourspace(*image, &rgb, VIPS_INTERPRETATION_sRGB, NULL);
        return replace(image, status, rgb);
    }
    if (vips_band_format_isfloat(format)) {
        if (!make_floats_whole(image, traits))
            return FALSE;
    } else if (format != VIPS_FORMAT_UCHAR && format != VIPS_FORMAT_USHORT &&
               !rv_vips_apply(image, "msb", NULL)) {
        return FALSE;
    }
    return space == VIPS_INTERPRETATION_CMYK || call_it_rgb_or_grey(image);
}

static gboolean is_srgb(const void *bytes, size_t size)
{
    char description[64] = "";
    cmsHPROFILE profile = cmsOpenProfileFromMem(bytes, (cmsUInt32Number)size);
    if (profile) {
        cmsGetProfileInfoASCII(profile, cmsInfoDescription, "en", "US", description, sizeof description);
        cmsCloseProfile(profile);
    }
    return g_str_has_prefix(description, "sRGB IEC61966") || g_str_equal(description, "sRGB built-in");
}

/* Converting sRGB to itself would move some pixels by a level. */
static gboolean has_other_profile(VipsImage *image)
{
    const void *profile;
    size_t size;
    if (!vips_image_get_typeof(image, VIPS_META_ICC_NAME) ||
        vips_image_get_blob(image, VIPS_META_ICC_NAME, &profile, &size) != 0)
        return FALSE;
    return vips_icc_is_compatible_profile(image, profile, size) && !is_srgb(profile, size);
}

static gboolean apply_profile(VipsImage **image)
{
    VipsImage *rgb = NULL;
    const int status =
        vips_icc_transform(*image, &rgb, "srgb", "embedded", TRUE, "intent", VIPS_INTENT_PERCEPTUAL,
                           "black_point_compensation", TRUE, "depth", 8, NULL);
    return replace(image, status, rgb);
}

/* Without a profile each ink takes its share of the light, as in browsers. */
static gboolean apply_plain_inks(VipsImage **image)
{
    const double white = is_deep(*image) ? 65535 : 255;
    g_autoptr(RvVipsImage) light = NULL, colours = NULL, black = NULL;
    VipsImage *rgb = NULL;
    const int status = vips_invert(*image, &light, NULL) ||
                       vips_extract_band(light, &colours, 0, "n", 3, NULL) ||
                       vips_extract_band(light, &black, 3, NULL) || vips_multiply(colours, black, &rgb, NULL);
    return replace(image, status, rgb) && rescale(image, 255 / white / white, 0.5, VIPS_FORMAT_UCHAR) &&
           call_it_rgb_or_grey(image);
}

/* Keeps the number of bits. */
static gboolean make_rgba(VipsImage **image)
{
    const int bands = vips_image_get_bands(*image);
    VipsImage *wider = NULL, *rgba = NULL;
    if (bands < 3) {
        g_autoptr(RvVipsImage) grey = NULL;
        const int status = vips_extract_band(*image, &grey, 0, NULL) ||
                           vips_bandjoin((VipsImage *[]){grey, grey, *image}, &wider, 3, NULL);
        if (!replace(image, status, wider))
            return FALSE;
    }
    if (vips_image_get_bands(*image) == 4)
        return TRUE;
    const int status = vips_image_get_bands(*image) == 3
                           ? vips_bandjoin_const1(*image, &rgba, is_deep(*image) ? 65535 : 255, NULL)
                           : vips_extract_band(*image, &rgba, 0, "n", 4, NULL);
    return replace(image, status, rgba);
}

static gboolean apply_code_points(VipsImage **image, RvCodePoints points)
{
    if (!is_deep(*image) && !rescale(image, 257, 0, VIPS_FORMAT_USHORT))
        return FALSE;
    VipsImage *held = vips_image_new_memory();
    if (vips_image_write(*image, held) != 0) {
        g_object_unref(held);
        return FALSE;
    }
    replace(image, 0, held);
    g_autoptr(GError) error = NULL;
    if (rv_code_points_apply(points, (void *)held->data, held->Xsize, held->Ysize, &error))
        return TRUE;
    vips_error("zimg", "%s", error->message);
    return FALSE;
}

static gboolean bring_to_srgb(VipsImage **image, GBytes *file, RvTraits *traits)
{
    RvCodePoints points;
    if (!simplify(image, traits))
        return FALSE;
    if (rv_photo_find_code_points(file, &points)) {
        *traits |= rv_code_points_are_hdr(points) ? RV_TRAIT_HDR : 0;
        points.is_photo = TRUE;
        return make_rgba(image) && (rv_code_points_are_plain(points) || apply_code_points(image, points));
    }
    if (has_other_profile(*image))
        return apply_profile(image) && make_rgba(image);
    if (vips_image_get_interpretation(*image) == VIPS_INTERPRETATION_CMYK && !apply_plain_inks(image))
        return FALSE;
    return make_rgba(image);
}

static RvPicture *render(VipsImage *header, GBytes *file, RvTraits *traits)
{
    g_autoptr(RvVipsImage) image = g_object_ref(header);
    if (!bring_to_srgb(&image, file, traits) || (is_deep(image) && !rv_vips_apply(&image, "msb", NULL)))
        return NULL;
    /* The file is read from the top down, so turning needs all of it first. */
    if (vips_image_get_orientation(image) != 1) {
        VipsImage *held = vips_image_copy_memory(image);
        if (!replace(&image, held == NULL, held) || !rv_vips_apply(&image, "autorot", NULL))
            return NULL;
    }
    guint8 *pixels = vips_image_write_to_memory(image, NULL);
    return pixels ? rv_picture_new_take(vips_image_get_width(image), vips_image_get_height(image), pixels)
                  : NULL;
}

static RvTraits find_traits(const char *loader, VipsImage *image)
{
    const void *xmp = NULL;
    size_t size = 0;
    if (vips_image_get_typeof(image, VIPS_META_XMP_NAME))
        vips_image_get_blob(image, VIPS_META_XMP_NAME, &xmp, &size);
    const gboolean is_spherical = xmp && g_strstr_len(xmp, (gssize)size, "equirectangular");
    const gboolean has_pages = g_str_equal(loader, "tiffload_source") && vips_image_get_n_pages(image) > 1;
    return (is_spherical ? RV_TRAIT_SPHERICAL : 0) | (has_pages ? RV_TRAIT_MORE_PAGES : 0);
}

static RvPicture *load(const char *loader, GBytes *file, VipsFailOn strictness, RvTraits *traits,
                       GError **error)
{
    vips_error_clear();
    g_autoptr(RvVipsImage) image = open_image(loader, file, strictness);
    if (image && !rv_check_picture_size(vips_image_get_width(image), vips_image_get_height(image), error))
        return NULL;
    RvPicture *picture = image ? render(image, file, traits) : NULL;
    if (picture) {
        *traits |= find_traits(loader, image);
        return picture;
    }
    g_autofree char *complaint = rv_vips_take_complaint();
    rv_fail_damaged_picture(error, complaint);
    return NULL;
}

/* libjpeg only warns of a gap, in the same way as of the stray bytes that many cameras leave. A file that
 * lacks only its closing marker has lost nothing. */
static RvPicture *load_jpeg(const char *loader, GBytes *file, RvTraits *traits, GError **error)
{
    g_autoptr(GError) warning = NULL;
    RvPicture *picture = load(loader, file, VIPS_FAIL_ON_WARNING, traits, &warning);
    if (picture)
        return picture;
    if (strstr(warning->message, "premature end of data")) {
        g_propagate_error(error, g_steal_pointer(&warning));
        return NULL;
    }
    if (!strstr(warning->message, "remature end"))
        return load(loader, file, VIPS_FAIL_ON_TRUNCATED, traits, error);
    GString *closed = g_string_new_len(g_bytes_get_data(file, NULL), (gssize)g_bytes_get_size(file));
    g_autoptr(GBytes) whole = g_string_free_to_bytes(g_string_append(closed, "\xff\xd9"));
    return load(loader, whole, VIPS_FAIL_ON_WARNING, traits, error);
}

static RvPicture *decode(const char *path G_GNUC_UNUSED, GBytes *file, RvTraits *traits, GError **error)
{
    const char *loader = find_loader(file);
    return g_str_equal(loader, "jpegload_source") ? load_jpeg(loader, file, traits, error)
                                                  : load(loader, file, VIPS_FAIL_ON_ERROR, traits, error);
}

const RvPhotoDecoder rv_vips_decoder = {.recognises = recognises, .decode = decode};
