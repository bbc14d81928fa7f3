#include "rv-profile.h"

#include "rv-parallel.h"

#include <lcms2.h>

typedef struct {
    cmsHTRANSFORM transform;
    RvPicture *picture;
    gboolean is_inks;
} Conversion;

static void convert_row(const void *job, int y)
{
    const Conversion *conversion = job;
    guint8 *row = rv_picture_row(conversion->picture, y);
    cmsDoTransform(conversion->transform, row, row, conversion->picture->width);
    for (int x = 0; conversion->is_inks && x < conversion->picture->width; x++)
        row[4 * x + 3] = 255;
}

/* Converting sRGB to itself would move some pixels by a level. */
static gboolean is_srgb(cmsHPROFILE profile)
{
    char description[64] = "";
    cmsGetProfileInfoASCII(profile, cmsInfoDescription, "en", "US", description, sizeof description);
    return g_str_has_prefix(description, "sRGB IEC61966") || g_str_equal(description, "sRGB built-in");
}

static gboolean convert(GBytes *bytes, RvPicture *picture, gboolean is_inks)
{
    cmsHPROFILE profile =
        cmsOpenProfileFromMem(g_bytes_get_data(bytes, NULL), (cmsUInt32Number)g_bytes_get_size(bytes));
    if (!profile)
        return FALSE;
    /* Grey is read from the first of each pixel's four bytes. */
    const cmsUInt32Number format = is_inks                                       ? TYPE_CMYK_8_REV
                                   : cmsGetColorSpace(profile) == cmsSigGrayData ? TYPE_GRAY_8 | EXTRA_SH(3)
                                                                                 : TYPE_RGBA_8;
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    const Conversion conversion = {is_srgb(profile) ? NULL
                                                    : cmsCreateTransform(profile, format, srgb, TYPE_RGBA_8,
                                                                         INTENT_PERCEPTUAL, cmsFLAGS_NOCACHE),
                                   picture, is_inks};
    if (conversion.transform) {
        rv_parallel_rows(picture->height, convert_row, &conversion);
        cmsDeleteTransform(conversion.transform);
    }
    cmsCloseProfile(srgb);
    cmsCloseProfile(profile);
    return conversion.transform != NULL;
}

void rv_profile_apply(GBytes *profile, RvPicture *picture)
{
    convert(profile, picture, FALSE);
}

gboolean rv_profile_apply_to_inks(GBytes *profile, RvPicture *picture)
{
    return convert(profile, picture, TRUE);
}
