#include "rv-profile.h"

#include <lcms2.h>

const RvChromaticities rv_bt709_chromaticities = {
    {{0.64f, 0.33f}, {0.3f, 0.6f}, {0.15f, 0.06f}, {0.3127f, 0.329f}}};
static const RvChromaticities bt2020 =
                                  {{{0.708f, 0.292f}, {0.17f, 0.797f}, {0.131f, 0.046f}, {0.3127f, 0.329f}}},
                              p3 = {{{0.68f, 0.32f}, {0.265f, 0.69f}, {0.15f, 0.06f}, {0.3127f, 0.329f}}};

gboolean rv_profile_is_usable_rgb(GBytes *profile)
{
    cmsHPROFILE opened =
        cmsOpenProfileFromMem(g_bytes_get_data(profile, NULL), (cmsUInt32Number)g_bytes_get_size(profile));
    if (!opened)
        return FALSE;
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    cmsHTRANSFORM trial =
        cmsCreateTransform(opened, TYPE_RGB_8, srgb, TYPE_RGB_8, INTENT_PERCEPTUAL, cmsFLAGS_NOOPTIMIZE);
    const gboolean is_usable = trial != NULL;
    g_clear_pointer(&trial, cmsDeleteTransform);
    cmsCloseProfile(srgb);
    cmsCloseProfile(opened);
    return is_usable;
}

static GBytes *take_bytes(cmsHPROFILE profile)
{
    enum { DATE_AT = 24 };
    static const guint8 date[] = {2000 >> 8, 2000 & 255, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0};
    cmsUInt32Number size = 0;
    cmsSaveProfileToMem(profile, NULL, &size);
    guint8 *bytes = g_malloc(size);
    cmsSaveProfileToMem(profile, bytes, &size);
    cmsCloseProfile(profile);
    /* Otherwise the same colours would be another format a second later. */
    memcpy(bytes + DATE_AT, date, sizeof date);
    return g_bytes_new_take(bytes, size);
}

GBytes *rv_profile_new(const RvChromaticities *chromaticities, gboolean is_linear)
{
    static const double srgb_curve[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    cmsCIExyY points[4];
    for (int i = 0; i < 4; i++)
        points[i] = (cmsCIExyY){chromaticities->points[i][0], chromaticities->points[i][1], 1};
    cmsToneCurve *curve =
        is_linear ? cmsBuildGamma(NULL, 1) : cmsBuildParametricToneCurve(NULL, 4, srgb_curve);
    cmsHPROFILE profile = cmsCreateRGBProfile(&points[3], &(cmsCIExyYTRIPLE){points[0], points[1], points[2]},
                                              (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    return profile ? take_bytes(profile) : NULL;
}

GBytes *rv_profile_for(const RvSampleFormat *format)
{
    if (format->profile)
        return g_bytes_ref(format->profile);
    const gboolean is_linear = format->transfer == RV_TRANSFER_LINEAR;
    const RvChromaticities *points = NULL;
    if (format->primaries == RV_PRIMARIES_BT2020)
        points = &bt2020;
    else if (format->primaries == RV_PRIMARIES_P3)
        points = &p3;
    else if (!rv_sample_format_has_other_primaries(format))
        points = &rv_bt709_chromaticities;
    return points && (is_linear || !rv_sample_format_has_other_curve(format))
               ? rv_profile_new(points, is_linear)
               : NULL;
}
