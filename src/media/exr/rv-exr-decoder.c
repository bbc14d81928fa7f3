/* The colour of an OpenEXR file: linear light, multiplied by its alpha. */
#include "rv-exr-window.h"
#include "rv-photo-tags.h"
#include "rv-profile.h"

static gboolean recognises(const char *path, GBytes *file)
{
    return *path && rv_bytes_have(file, 0, "v/1\x01");
}

static const RvExrChannel *find_channel(const RvExrFile *file, int part, const char *layer, const char *name)
{
    g_autofree char *whole = g_strconcat(layer, name, NULL);
    gsize count;
    const RvExrChannel *channels = rv_exr_file_channels(file, &count);
    for (gsize i = 0; i < count; i++)
        if ((part < 0 || channels[i].part == part) && g_ascii_strcasecmp(channels[i].name, whole) == 0)
            return &channels[i];
    return NULL;
}

/* That of the unnamed layer, else of the renderer's finished pass, else of the first; or a grey picture's Y.
 */
static const RvExrChannel *find_red(const RvExrFile *file)
{
    const RvExrChannel *red = find_channel(file, -1, "", "R");
    static const char *const layers[] = {"(^|\\.)(combined|beauty|rgba?)(\\.left)?\\.r$", "\\.r$", "^y$"};
    gsize count;
    const RvExrChannel *channels = rv_exr_file_channels(file, &count);
    for (gsize i = 0; !red && i < G_N_ELEMENTS(layers) * count; i++)
        if (!channels[i % count].is_of_other_view &&
            g_regex_match_simple(layers[i / count], channels[i % count].name, G_REGEX_RAW | G_REGEX_CASELESS,
                                 0))
            red = &channels[i % count];
    return red;
}

/* Plates are often saved with an alpha that is all 0. */
static void fill_in(float *rgba, gsize area, gboolean is_grey)
{
    gboolean is_unused = TRUE;
    for (gsize i = 0; i < area; i++)
        is_unused &= rgba[4 * i + 3] == 0;
    for (gsize i = 0; i < area && is_unused; i++)
        rgba[4 * i + 3] = 1;
    for (gsize i = 0; i < area && is_grey; i++)
        rgba[4 * i + 1] = rgba[4 * i + 2] = rgba[4 * i];
}

static const RvSampleFormat *format_of(const RvExrChannel *red, const RvExrAttributes *attributes,
                                       gboolean is_bright)
{
    RvSampleFormat format = rv_linear_floats;
    format.bits = red->is_half ? 16 : 32;
    format.peak_nits = is_bright ? RV_USUAL_PEAK_NITS : 0;
    memcpy(format.chromaticities.points, attributes->chromaticities, sizeof attributes->chromaticities);
    g_autoptr(GBytes) profile =
        format.chromaticities.points[3][1] > 0 ? rv_profile_new(&format.chromaticities, TRUE) : NULL;
    format.profile = profile && rv_profile_is_usable_rgb(profile) ? profile : NULL;
    return rv_sample_format_new(format);
}

static gboolean has_other_view(const RvExrFile *file)
{
    gsize count;
    const RvExrChannel *channels = rv_exr_file_channels(file, &count);
    for (gsize i = 0; i < count; i++)
        if (channels[i].is_of_other_view)
            return TRUE;
    return find_channel(file, -1, "right.", "R") != NULL;
}

static RvPicture *decode(const char *path, GBytes *bytes G_GNUC_UNUSED, RvPhotoFacts *facts, GError **error)
{
    g_autoptr(RvExrFile) file = rv_exr_open(path, error);
    const RvExrChannel *red = file ? find_red(file) : NULL;
    if (file && !red)
        rv_fail(error, RV_ERROR_FAILED, _("This file has no channels of colour"));
    if (!red)
        return NULL;
    g_autofree char *layer = g_strndup(red->name, strlen(red->name) - 1);
    const RvExrChannel *const channels[] = {red, find_channel(file, red->part, layer, "G"),
                                            find_channel(file, red->part, layer, "B"),
                                            find_channel(file, red->part, layer, "A")};
    int width, height;
    float *rgba = rv_exr_read_shown(file, channels, 4, &width, &height, error);
    if (!rgba)
        return NULL;
    fill_in(rgba, (gsize)width * height, !channels[1] && !rv_exr_file_has_chroma(file, red));
    const RvExrAttributes attributes = rv_exr_file_attributes(file, red->part);
    facts->rate = attributes.rate;
    g_strlcpy(facts->timecode.text, attributes.timecode, sizeof facts->timecode.text);
    facts->pixel_aspect = attributes.pixel_aspect;
    facts->traits |= has_other_view(file) ? RV_TRAIT_TWO_PICTURES : 0;
    return rv_picture_new_take(format_of(red, &attributes, rv_floats_are_bright(rgba, (gsize)width * height)),
                               width, height, rgba);
}

const RvPhotoDecoder rv_exr_decoder = {.recognises = recognises, .decode = decode};
