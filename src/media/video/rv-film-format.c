#include "rv-film-format.h"

#include <libavutil/avstring.h>

/* Pieces are encoded apart and joined, so no encoder's headers may depend on the pictures. With AVX-512, x264
 * gives other pictures on each run unless it is told to be independent of the processor. */
const RvCodec rv_codecs[] = {
    {"h264", N_("H.264, the usual"), "libx264", "preset=medium x264-params=stitchable=1:cpu-independent=1",
     "yuv420p", "yuv444p", 6, 46, TRUE, TRUE},
    {"hevc", N_("HEVC, smaller and slower"), "libx265",
     "preset=fast x265-params=log-level=none:info=0:open-gop=0", "yuv420p", "yuv444p", 8, 48, TRUE, TRUE},
    {"vp9", N_("VP9, for the web"), "libvpx-vp9", "b=0 cpu-used=4 row-mt=1", "yuv420p", "yuv444p", 8, 63},
    {"av1", N_("AV1, smallest and slowest"), "libaom-av1", "b=0 cpu-used=8 row-mt=1", "yuv420p", "yuv444p", 8,
     63},
    {"prores", N_("ProRes, for editing"), "prores_ks", "vendor=apl0", "yuv422p10le", "yuv444p10le", 1, 15,
     TRUE},
    {"ffv1", N_("FFV1, lossless"), "ffv1", "g=1", NULL, "bgr0"},
    {0},
};

/* avformat_query_codec() says yes to pairs that the muxers refuse, and the muxers take some that no player
 * does. */
const RvContainer rv_containers[] = {
    {"mp4", "mp4", "h264,hevc,vp9,av1", "aac,mp3,mp2,ac3,eac3,alac,dts,opus", "aac", "mov_text", "mov_text"},
    {"mkv", "matroska", "h264,hevc,vp9,av1,prores,ffv1",
     "aac,mp3,mp2,mp1,ac3,eac3,alac,dts,opus,vorbis,flac,truehd,mlp,wmav1,wmav2,wavpack,tta,pcm_u8,pcm_s16le,"
     "pcm_s16be,pcm_s24le,pcm_s24be,pcm_s32le,pcm_s32be,pcm_f32le",
     "flac", "subrip,ass,webvtt,dvd_subtitle,dvb_subtitle,hdmv_pgs_subtitle", "subrip"},
    {"mov", "mov", "h264,hevc,prores",
     "aac,mp3,mp2,ac3,eac3,alac,dts,pcm_u8,pcm_s16le,pcm_s16be,pcm_s24le,pcm_s24be,pcm_s32le,pcm_s32be,pcm_"
     "f32le,pcm_f32be",
     "aac", "mov_text", "mov_text"},
    {"webm", "webm", "vp9,av1", "opus,vorbis", "libopus", "webvtt", "webvtt"},
    {0},
};

/* The names satisfy both Kodi's and Skybox's rules. */
static const RvFilmLayout layouts[] = {
    {"sbs", "_3D_LRF_Full_SBS", "left_right", 2, 1, {1, 1}},
    {"half-sbs", "_3D_LR_HSBS", "left_right", 1, 1, {2, 1}},
    {"cross", "_RLF_cross", "right_left", 2, 1, {1, 1}},
    {"tb", "_3D_TBF_Full_TAB", "top_bottom", 1, 2, {1, 1}},
    {"half-tb", "_3D_TB_HTAB", "top_bottom", 1, 1, {1, 2}},
    {"interleaved", "_interleaved", "row_interleaved_lr", 1, 1, {1, 1}, TRUE},
    {"anaglyph", "_anaglyph", NULL, 1, 1, {1, 1}, TRUE},
    {"green-magenta", "_green-magenta", NULL, 1, 1, {1, 1}, TRUE},
    {"amber-blue", "_amber-blue", NULL, 1, 1, {1, 1}, TRUE},
    {"grey", "_grey-anaglyph", NULL, 1, 1, {1, 1}, TRUE},
    {"rgbd", "_RGBD", NULL, 2, 1, {1, 1}},
    {"plain", NULL, NULL, 1, 1, {1, 1}},
};

const RvContainer *rv_container_for(const char *path)
{
    const char *dot = strrchr(path, '.');
    for (const RvContainer *container = rv_containers; dot && container->ending; container++)
        if (g_ascii_strcasecmp(dot + 1, container->ending) == 0)
            return container;
    return NULL;
}

gboolean rv_container_takes(const RvContainer *container, const RvCodec *codec)
{
    return av_match_name(codec->id, container->codecs);
}

const RvFilmLayout *rv_film_layout_find(const char *id)
{
    const RvFilmLayout *layout = layouts;
    while (layout->name_ending && g_strcmp0(layout->id, id) != 0)
        layout++;
    return layout;
}

static const RvCodec *find_codec(const RvContainer *container, const char *id, gboolean is_map)
{
    const RvCodec *usual = NULL;
    for (const RvCodec *codec = rv_codecs; codec->id; codec++)
        if (rv_container_takes(container, codec) &&
            (id ? g_ascii_strcasecmp(id, codec->id) == 0 : !usual || (is_map && codec->best == codec->worst)))
            usual = codec;
    return usual;
}

gboolean rv_encoding_choose(RvEncoding *encoding, const char *path, const RvFilmOptions *options,
                            const char *layout, gboolean is_map, GError **error)
{
    const RvContainer *container = rv_container_for(path);
    if (!container)
        return rv_fail(error, RV_ERROR_USAGE, _("A video's name must end in .mp4, .mkv, .mov or .webm"));
    const RvCodec *codec = find_codec(container, options->codec, is_map);
    if (!codec)
        return rv_fail(error, RV_ERROR_USAGE, _("A .%s file takes these codecs: %s"), container->ending,
                       container->codecs);
    *encoding = (RvEncoding){codec, rv_film_layout_find(layout), .quality = options->quality,
                             .tagged = !options->untagged};
    const gboolean full = !codec->halved_chroma || options->chroma == RV_CHROMA_FULL ||
                          (options->chroma == RV_CHROMA_SUITED && encoding->layout->needs_chroma);
    encoding->pixel_format = is_map && !codec->halved_chroma ? "gray16le"
                             : full                          ? codec->full_chroma
                                                             : codec->halved_chroma;
    encoding->is_even = codec->needs_even && !full;
    return TRUE;
}
