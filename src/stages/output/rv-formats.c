#include "rv-formats.h"

#include "rv-output-file.h"

/* The suffixes satisfy both Kodi's and Skybox's rules. */
const RvFormat rv_formats[] = {
    {.id = "anaglyph",
     .title = N_("Anaglyph, red and cyan"),
     .layout = {.packing = RV_PACK_ANAGLYPH, .glasses = RV_GLASSES_RED_CYAN},
     .suffix = "_anaglyph"},
    {.id = "green-magenta",
     .title = N_("Anaglyph, green and magenta"),
     .layout = {.packing = RV_PACK_ANAGLYPH, .glasses = RV_GLASSES_GREEN_MAGENTA},
     .suffix = "_green-magenta"},
    {.id = "amber-blue",
     .title = N_("Anaglyph, amber and blue"),
     .layout = {.packing = RV_PACK_ANAGLYPH, .glasses = RV_GLASSES_AMBER_BLUE},
     .suffix = "_amber-blue"},
    {.id = "grey",
     .title = N_("Anaglyph, grey, red and cyan"),
     .layout = {.packing = RV_PACK_ANAGLYPH, .glasses = RV_GLASSES_GREY},
     .suffix = "_grey-anaglyph"},
    {.id = "sbs",
     .title = N_("Side by side"),
     .layout = {.packing = RV_PACK_BESIDE},
     .suffix = "_3D_LRF_Full_SBS",
     .swapped_suffix = "_3D_RLF_Full_SBS"},
    {.id = "half-sbs",
     .title = N_("Side by side, half width"),
     .layout = {.packing = RV_PACK_BESIDE, .halved = TRUE},
     .suffix = "_3D_LR_HSBS",
     .swapped_suffix = "_3D_RL_HSBS"},
    {.id = "cross",
     .title = N_("Side by side, cross-eyed"),
     .layout = {.packing = RV_PACK_BESIDE, .first = RV_RIGHT},
     .suffix = "_RLF_cross",
     .swapped_suffix = "_3D_LRF_Full_SBS"},
    {.id = "tb",
     .title = N_("Top and bottom"),
     .layout = {.packing = RV_PACK_ABOVE},
     .suffix = "_3D_TBF_Full_TAB",
     .swapped_suffix = "_3D_BTF_Full_TAB"},
    {.id = "half-tb",
     .title = N_("Top and bottom, half height"),
     .layout = {.packing = RV_PACK_ABOVE, .halved = TRUE},
     .suffix = "_3D_TB_HTAB",
     .swapped_suffix = "_3D_BT_HTAB"},
    {.id = "interleaved",
     .title = N_("Interleaved rows"),
     .layout = {.packing = RV_PACK_ROWS},
     .suffix = "_interleaved"},
    {.id = "left", .title = N_("Left eye"), .layout = {.packing = RV_PACK_ALONE}, .suffix = "_left"},
    {.id = "right",
     .title = N_("Right eye"),
     .layout = {.packing = RV_PACK_ALONE, .first = RV_RIGHT},
     .suffix = "_right"},
    {.id = "rgbd", .title = N_("Colour beside depth (RGB-D)"), .kind = RV_FORMAT_RGBD, .suffix = "_RGBD"},
    {.id = "quilt", .title = N_("Looking Glass quilt"), .kind = RV_FORMAT_QUILT, .suffix = "_qs"},
    {.id = "jps", .title = N_("JPS"), .kind = RV_FORMAT_JPS, .suffix = "", .endings = "jps mpo"},
    {.id = "mpo", .title = N_("MPO"), .kind = RV_FORMAT_MPO, .suffix = "", .endings = "mpo jps"},
    {.id = "spatial",
     .title = N_("Spatial photo"),
     .kind = RV_FORMAT_SPATIAL,
     .suffix = "_spatial",
     .endings = "heic"},
    {.id = "wiggle",
     .title = N_("Wiggle animation"),
     .kind = RV_FORMAT_WIGGLE,
     .suffix = "_wiggle",
     .endings = "gif"},
    {.id = "views",
     .title = N_("Both eyes and their maps in one EXR"),
     .kind = RV_FORMAT_VIEWS,
     .suffix = "_stereo",
     .endings = "exr"},
    {.id = "mesh", .title = N_("Mesh"), .kind = RV_FORMAT_MESH, .suffix = "_mesh", .endings = "glb gltf"},
    {.id = "depth",
     .title = N_("Depth map"),
     .kind = RV_FORMAT_DEPTH,
     .suffix = "_depth",
     .endings = "png exr npy"},
    {.id = "matte",
     .title = N_("Matte"),
     .kind = RV_FORMAT_MATTE,
     .suffix = "_matte",
     .endings = "png exr npy"},
    {0},
};

static gpointer make_twins(gpointer unused G_GNUC_UNUSED)
{
    RvFormat *twins = g_memdup2(rv_formats, sizeof rv_formats);
    for (RvFormat *twin = twins; twin->id; twin++) {
        twin->id = g_strconcat(twin->id, "-swapped", NULL);
        twin->layout.first = twin->layout.first == RV_LEFT ? RV_RIGHT : RV_LEFT;
        twin->suffix =
            twin->swapped_suffix ? twin->swapped_suffix : g_strconcat(twin->suffix, "_swapped", NULL);
    }
    return twins;
}

const RvFormat *rv_format_swapped(const RvFormat *format)
{
    static GOnce once = G_ONCE_INIT;
    const RvFormat *twins = g_once(&once, make_twins, NULL);
    const gboolean has_both_eyes = format->kind == RV_FORMAT_PAIR && format->layout.packing != RV_PACK_ALONE;
    return has_both_eyes ? &twins[format - rv_formats] : format;
}

const RvFormat *rv_format_find(const char *id)
{
    for (const RvFormat *format = rv_formats; format->id; format++) {
        if (g_ascii_strcasecmp(format->id, id) == 0)
            return format;
        if (g_str_equal(rv_format_swapped(format)->id, id))
            return rv_format_swapped(format);
    }
    return NULL;
}

const RvFormat *rv_format_of_kind(RvFormatKind kind)
{
    const RvFormat *format = rv_formats;
    while (format->kind != kind)
        format++;
    return format;
}

const RvFormat *rv_format_chosen(const RvSettings *settings)
{
    const RvFormat *format = &rv_formats[(int)rv_settings_number(settings, rv_parameters()->stereo.format)];
    return rv_settings_number(settings, rv_parameters()->stereo.swap) != 0 ? rv_format_swapped(format)
                                                                           : format;
}

const RvFormat *rv_format_for_path(const char *path)
{
    for (const RvFormat *format = rv_formats; format->id; format++) {
        /* An EXR may as well hold a plain picture. */
        if (rv_format_is_picture(format) || rv_format_is_map(format) || format->kind == RV_FORMAT_VIEWS)
            continue;
        g_auto(GStrv) endings = g_strsplit(format->endings, " ", 2);
        if (rv_has_ending(path, endings[0]) ||
            (format->kind == RV_FORMAT_MESH && rv_has_ending(path, endings[1])))
            return format;
    }
    return NULL;
}

const RvSampleFormat *rv_format_samples(const RvFormat *format, const RvSettings *settings,
                                        const RvSampleFormat *own)
{
    const gboolean is_mixed = format->kind == RV_FORMAT_RGBD ||
                              (format->kind == RV_FORMAT_PAIR && format->layout.packing == RV_PACK_ANAGLYPH);
    return is_mixed || rv_settings_number(settings, rv_parameters()->stereo.tone_map) != 0 ? &rv_srgb8 : own;
}

RvLayerId rv_format_layer(const RvFormat *format)
{
    if (format->kind == RV_FORMAT_MATTE)
        return rv_layers()->matte;
    return format->kind == RV_FORMAT_DEPTH ? rv_layers()->depth : rv_layers()->stereo;
}

RvVideoLayout rv_format_video_layout(const RvFormat *format)
{
    RvVideoLayout video = {.id = format ? format->id : "plain", .across = 1, .down = 1, .aspect = {1, 1}};
    video.is_collage = format && format->kind != RV_FORMAT_PAIR;
    if (format && format->kind == RV_FORMAT_RGBD)
        video.across = 2;
    if (!format || format->kind != RV_FORMAT_PAIR)
        return video;
    const RvLayout *layout = &format->layout;
    if (layout->packing == RV_PACK_BESIDE) {
        video.stereo_mode = layout->first == RV_LEFT ? "left_right" : "right_left";
        video.across = layout->halved ? 1 : 2;
        video.aspect[0] = layout->halved ? 2 : 1;
    } else if (layout->packing == RV_PACK_ABOVE) {
        video.stereo_mode = layout->first == RV_LEFT ? "top_bottom" : "bottom_top";
        video.down = layout->halved ? 1 : 2;
        video.aspect[1] = layout->halved ? 2 : 1;
    } else if (layout->packing == RV_PACK_ROWS) {
        video.stereo_mode = layout->first == RV_LEFT ? "row_interleaved_lr" : "row_interleaved_rl";
    }
    video.needs_chroma = layout->packing == RV_PACK_ROWS || layout->packing == RV_PACK_ANAGLYPH;
    return video;
}
