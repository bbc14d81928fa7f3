/* The colour of an OpenEXR file: linear light, multiplied by its alpha. */
#include "rv-exr-decoder.h"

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
    if (is_unused)
        for (gsize i = 0; i < area; i++)
            rgba[4 * i + 3] = 1;
    if (is_grey)
        for (gsize i = 0; i < area; i++)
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

/* Red, green, blue and alpha. All but the first may be NULL. */
static gboolean find_colour(const RvExrFile *file, const RvExrChannel *channels[4], GError **error)
{
    const RvExrChannel *red = channels[0] = find_red(file);
    if (!red) {
        rv_fail(error, RV_ERROR_FAILED, _("This file has no channels of colour"));
        return FALSE;
    }
    g_autofree char *layer = g_strndup(red->name, strlen(red->name) - 1);
    channels[1] = find_channel(file, red->part, layer, "G");
    channels[2] = find_channel(file, red->part, layer, "B");
    channels[3] = find_channel(file, red->part, layer, "A");
    return TRUE;
}

static float *read_colour(RvExrFile *file, const RvExrChannel *const channels[4], RvExrWindow shown,
                          int *width, int *height, GError **error)
{
    float *rgba = rv_exr_read_shown(file, channels, 4, shown, width, height, error);
    if (rgba)
        fill_in(rgba, (gsize)*width * *height, !channels[1] && !rv_exr_file_has_chroma(file, channels[0]));
    return rgba;
}

static RvExrWindow join_windows(const RvExrChannel *channel)
{
    const RvExrWindow a = channel->data, b = channel->display;
    return (RvExrWindow){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                         MAX(a.bottom, b.bottom)};
}

RvImage *rv_exr_read_with_overscan(const char *path, int *left, int *top, GError **error)
{
    g_autoptr(RvExrFile) file = rv_exr_open(path, error);
    const RvExrChannel *channels[4];
    if (!file || !find_colour(file, channels, error))
        return NULL;
    const RvExrWindow whole = join_windows(channels[0]);
    int width, height;
    g_autofree float *rgba = read_colour(file, channels, whole, &width, &height, error);
    if (!rgba)
        return NULL;
    *left = channels[0]->display.left - whole.left;
    *top = channels[0]->display.top - whole.top;
    RvImage *image = rv_image_new_unset(width, height, 4);
    for (gsize i = 0; i < rv_image_area(image); i++)
        for (int c = 0; c < 4; c++)
            rv_image_plane(image, c)[i] = rgba[4 * i + c];
    return image;
}

static void list_items(const RvExrFile *file, const RvExrChannel *const colour[4], RvInventory *inventory)
{
    static const char *const structural[] = {"channels",
                                             "compression",
                                             "dataWindow",
                                             "displayWindow",
                                             "lineOrder",
                                             "pixelAspectRatio",
                                             "screenWindowCenter",
                                             "screenWindowWidth",
                                             "tiles",
                                             "type",
                                             "name",
                                             "version",
                                             "chunkCount",
                                             "chromaticities",
                                             "framesPerSecond",
                                             "timeCode",
                                             "multiView",
                                             "view",
                                             "dwaCompressionLevel",
                                             "Software",
                                             "software",
                                             "writer",
                                             NULL};
    const RvExrWindow whole = join_windows(colour[0]);
    if (memcmp(&whole, &colour[0]->display, sizeof whole) != 0)
        rv_inventory_add(inventory, "overscan", NULL, _("the overscan outside the display window"), NULL);
    gsize count;
    const RvExrChannel *channels = rv_exr_file_channels(file, &count);
    for (const RvExrChannel *channel = channels; channel < channels + count; channel++)
        if (channel != colour[0] && channel != colour[1] && channel != colour[2] && channel != colour[3])
            rv_inventory_add(inventory, "channel", channel->name, _("further channels"), NULL);
    g_auto(GStrv) names = rv_exr_file_list_attributes(file);
    for (char **name = names; *name; name++)
        rv_inventory_add(inventory, g_strv_contains(structural, *name) ? "stored" : "attribute", *name,
                         _("EXR attributes"), NULL);
}

static RvPicture *decode(const char *path, GBytes *bytes G_GNUC_UNUSED, RvPhotoFacts *facts, GError **error)
{
    g_autoptr(RvExrFile) file = rv_exr_open(path, error);
    const RvExrChannel *channels[4];
    if (!file || !find_colour(file, channels, error))
        return NULL;
    const RvExrChannel *red = channels[0];
    int width, height;
    float *rgba = read_colour(file, channels, red->display, &width, &height, error);
    if (!rgba)
        return NULL;
    list_items(file, channels, facts->inventory);
    const RvExrAttributes attributes = rv_exr_file_attributes(file, red->part);
    facts->rate = attributes.rate;
    g_strlcpy(facts->timecode.text, attributes.timecode, sizeof facts->timecode.text);
    facts->pixel_aspect = attributes.pixel_aspect;
    facts->traits |= has_other_view(file) ? RV_TRAIT_TWO_PICTURES : 0;
    return rv_picture_new_take(format_of(red, &attributes, rv_floats_are_bright(rgba, (gsize)width * height)),
                               width, height, rgba);
}

const RvPhotoDecoder rv_exr_decoder = {.recognises = recognises, .decode = decode};
