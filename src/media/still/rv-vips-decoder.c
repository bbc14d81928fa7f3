/* The usual formats of photos, through libvips. */
#include "rv-heif.h"
#include "rv-photo-tags.h"
#include "rv-photo.h"
#include "rv-profile.h"
#include "rv-vips.h"
#include "rv-xmp.h"

#include <lcms2.h>

static gboolean recognises(const char *path G_GNUC_UNUSED, GBytes *file)
{
    return rv_vips_find_loader(file) != NULL;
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

static gboolean is_float(VipsImage *image)
{
    return vips_image_get_format(image) == VIPS_FORMAT_FLOAT;
}

/* NULL if there is none. */
static GBytes *find_blob(VipsImage *image, const char *name)
{
    const void *bytes;
    size_t size;
    return vips_image_get_typeof(image, name) && vips_image_get_blob(image, name, &bytes, &size) == 0
               ? g_bytes_new(bytes, size)
               : NULL;
}

static gboolean call_it_rgb_or_grey(VipsImage **image)
{
    const gboolean is_grey = vips_image_get_bands(*image) < 3;
    const VipsInterpretation shallow = is_grey ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB;
    const VipsInterpretation deep = is_grey ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16;
    return rv_vips_apply(image, "copy", "interpretation", is_deep(*image) ? deep : shallow, NULL);
}

/* Leaves RGB, grey or CMYK, in 8 or 16 bits, or RGB or grey in floats. */
static gboolean simplify(VipsImage **image)
{
    const VipsInterpretation space = vips_image_get_interpretation(*image);
    const VipsBandFormat format = vips_image_get_format(*image);
    if (space == VIPS_INTERPRETATION_LAB || space == VIPS_INTERPRETATION_LABQ ||
        space == VIPS_INTERPRETATION_LABS || space == VIPS_INTERPRETATION_XYZ) {
        VipsImage *rgb = NULL;
        const int status = vips_colourspace(*image, &rgb, VIPS_INTERPRETATION_sRGB, NULL);
        return replace(image, status, rgb);
    }
    if (vips_band_format_isfloat(format) && space == VIPS_INTERPRETATION_CMYK)
        return rescale(image, 65535, 0.5, VIPS_FORMAT_USHORT);
    if (vips_band_format_isfloat(format))
        return format == VIPS_FORMAT_FLOAT || rescale(image, 1, 0, VIPS_FORMAT_FLOAT);
    if (format != VIPS_FORMAT_UCHAR && format != VIPS_FORMAT_USHORT && !rv_vips_apply(image, "msb", NULL))
        return FALSE;
    return space == VIPS_INTERPRETATION_CMYK || call_it_rgb_or_grey(image);
}

static gboolean is_srgb(GBytes *bytes)
{
    char description[64] = "";
    cmsHPROFILE profile =
        cmsOpenProfileFromMem(g_bytes_get_data(bytes, NULL), (cmsUInt32Number)g_bytes_get_size(bytes));
    if (profile) {
        cmsGetProfileInfoASCII(profile, cmsInfoDescription, "en", "US", description, sizeof description);
        cmsCloseProfile(profile);
    }
    return g_str_has_prefix(description, "sRGB IEC61966") || g_str_equal(description, "sRGB built-in");
}

/* Converting sRGB to itself would move some pixels by a level. */
static GBytes *find_other_profile(VipsImage *image)
{
    g_autoptr(GBytes) profile = find_blob(image, VIPS_META_ICC_NAME);
    const gboolean counts =
        profile && !is_srgb(profile) &&
        vips_icc_is_compatible_profile(image, g_bytes_get_data(profile, NULL), g_bytes_get_size(profile));
    return counts ? g_steal_pointer(&profile) : NULL;
}

static gboolean apply_profile(VipsImage **image)
{
    VipsImage *rgb = NULL;
    const int status =
        vips_icc_transform(*image, &rgb, "srgb", "embedded", TRUE, "intent", VIPS_INTENT_PERCEPTUAL,
                           "black_point_compensation", TRUE, "depth", is_deep(*image) ? 16 : 8, NULL);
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
    const int status = vips_image_get_bands(*image) == 3 ? vips_bandjoin_const1(*image, &rgba,
                                                                                is_float(*image)  ? 1
                                                                                : is_deep(*image) ? 65535
                                                                                                  : 255,
                                                                                NULL)
                                                         : vips_extract_band(*image, &rgba, 0, "n", 4, NULL);
    return replace(image, status, rgba);
}

/* RGB stays as it is, and @format says what it means. Inks, and grey with a profile, are brought to sRGB. */
static gboolean settle_colours(VipsImage **image, GBytes *file, RvSampleFormat *format)
{
    g_autoptr(GBytes) profile = find_other_profile(*image);
    gboolean is_narrow = FALSE;
    if (rv_photo_find_code_points(file, format, &is_narrow)) {
        format->black = is_narrow ? 16 << 8 : 0;
        format->white = is_narrow ? 235 << 8 : 0;
        return !is_narrow || is_deep(*image) || rescale(image, 256, 0, VIPS_FORMAT_USHORT);
    }
    if (profile && rv_profile_is_usable_rgb(profile))
        format->profile = g_steal_pointer(&profile);
    else if (profile && !is_float(*image))
        return apply_profile(image);
    return vips_image_get_interpretation(*image) != VIPS_INTERPRETATION_CMYK || apply_plain_inks(image);
}

/* The file is read from the top down, so turning needs all of it first. */
static gboolean turn_upright(VipsImage **image)
{
    if (vips_image_get_orientation(*image) == 1)
        return TRUE;
    VipsImage *held = vips_image_copy_memory(*image);
    return replace(image, held == NULL, held) && rv_vips_apply(image, "autorot", NULL);
}

static RvTraits find_projection(VipsImage *image, const RvPicture *picture)
{
    g_autoptr(GBytes) packet = find_blob(image, VIPS_META_XMP_NAME);
    g_autoptr(GHashTable) xmp = rv_xmp_new();
    if (packet &&
        g_strstr_len(g_bytes_get_data(packet, NULL), (gssize)g_bytes_get_size(packet), "equirectangular"))
        rv_xmp_add(xmp, packet);
    if (g_strcmp0(rv_xmp_find(xmp, "^ProjectionType$"), "equirectangular") != 0)
        return 0;
    if (rv_xmp_find(xmp, "^StereoMode$") && !g_str_equal(rv_xmp_find(xmp, "^StereoMode$"), "mono"))
        return RV_TRAIT_PACKED_STEREO;
    const gboolean is_cropped = rv_xmp_number(xmp, "^CroppedAreaImageWidthPixels$") <
                                0.99 * rv_xmp_number(xmp, "^FullPanoWidthPixels$");
    return !is_cropped && fabs((double)picture->width / picture->height - 2) < 0.05
               ? RV_TRAIT_SPHERE
               : RV_TRAIT_OTHER_PROJECTION;
}

static RvPicture *render(VipsImage *header, GBytes *file)
{
    g_autoptr(RvVipsImage) image = g_object_ref(header);
    RvSampleFormat format = {0};
    const gboolean is_ready = simplify(&image) && settle_colours(&image, file, &format) &&
                              make_rgba(&image) && turn_upright(&image);
    g_autoptr(GBytes) profile = format.profile;
    void *samples = is_ready ? vips_image_write_to_memory(image, NULL) : NULL;
    if (!samples)
        return NULL;
    const int width = vips_image_get_width(image), height = vips_image_get_height(image);
    if (is_float(image))
        format.type = RV_SAMPLE_FLOAT;
    else if (is_deep(image))
        format.type = RV_SAMPLE_SHORT;
    else
        format.type = RV_SAMPLE_BYTE;
    /* Floats run from 0 to 1 like any other samples. Only those that go well past it are taken for linear
     * light. */
    if (is_float(image) && rv_floats_are_bright(samples, (gsize)width * height)) {
        format.transfer = RV_TRANSFER_LINEAR;
        format.peak_nits = RV_USUAL_PEAK_NITS;
    }
    return rv_picture_new_take(rv_sample_format_new(format), width, height, samples);
}

static RvPicture *load(const char *loader, GBytes *file, VipsFailOn strictness, RvPhotoFacts *facts,
                       GError **error)
{
    const gboolean is_heif = g_str_equal(loader, "heifload_source");
    g_autoptr(RvVipsImage) image = is_heif ? rv_heif_load(file, facts->inventory, error)
                                           : rv_vips_open(loader, file, VIPS_ACCESS_SEQUENTIAL, strictness);
    if (is_heif && !image)
        return NULL;
    if (image && !rv_check_picture_size(vips_image_get_width(image), vips_image_get_height(image), error))
        return NULL;
    RvPicture *picture = image ? render(image, file) : NULL;
    if (!picture) {
        rv_vips_fail_damaged(error);
        return NULL;
    }
    const gboolean is_tiff = g_str_equal(loader, "tiffload_source");
    const gboolean has_pages = is_tiff && vips_image_get_n_pages(image) > 1;
    /* Viewers ignore the resolutions of a JPEG and a PNG. */
    const double aspect = is_tiff ? vips_image_get_yres(image) / vips_image_get_xres(image) : 1;
    facts->pixel_aspect = vips_image_get_orientation_swap(image) ? 1 / aspect : aspect;
    facts->traits |= find_projection(image, picture) | (has_pages ? RV_TRAIT_MORE_PAGES : 0);
    if (vips_image_get_typeof(image, "gif-comment"))
        rv_inventory_add(facts->inventory, "text", "Comment", _("texts"), NULL);
    facts->orientation = vips_image_get_orientation(image);
    return picture;
}

/* libjpeg only warns of a gap, in the same way as of the stray bytes that many cameras leave. A file that
 * lacks only its closing marker has lost nothing. */
static RvPicture *load_jpeg(const char *loader, GBytes *file, RvPhotoFacts *facts, GError **error)
{
    g_autoptr(GError) warning = NULL;
    RvPicture *picture = load(loader, file, VIPS_FAIL_ON_WARNING, facts, &warning);
    if (picture)
        return picture;
    if (strstr(warning->message, "premature end of data")) {
        g_propagate_error(error, g_steal_pointer(&warning));
        return NULL;
    }
    if (!strstr(warning->message, "remature end"))
        return load(loader, file, VIPS_FAIL_ON_TRUNCATED, facts, error);
    GString *closed = g_string_new_len(g_bytes_get_data(file, NULL), (gssize)g_bytes_get_size(file));
    g_autoptr(GBytes) whole = g_string_free_to_bytes(g_string_append(closed, "\xff\xd9"));
    return load(loader, whole, VIPS_FAIL_ON_WARNING, facts, error);
}

static RvPicture *decode(const char *path G_GNUC_UNUSED, GBytes *file, RvPhotoFacts *facts, GError **error)
{
    const char *loader = rv_vips_find_loader(file);
    return g_str_equal(loader, "jpegload_source") ? load_jpeg(loader, file, facts, error)
                                                  : load(loader, file, VIPS_FAIL_ON_ERROR, facts, error);
}

const RvPhotoDecoder rv_vips_decoder = {.recognises = recognises, .decode = decode};
