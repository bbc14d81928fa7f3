#include "rv-video-format.h"

#include "rv-av-frame.h"

#include <libavutil/avstring.h>
#include <libavutil/pixdesc.h>

/* Pieces are encoded apart and joined, so no encoder's headers may depend on the pictures. With AVX-512, x264
 * gives other pictures on each run unless it is told to be independent of the processor. */
const RvCodec rv_codecs[] = {
    {.id = "h264",
     .title = N_("H.264, the usual"),
     .encoder = "libx264",
     /* This shorter search for motion costs less than 0.1 dB. */
     .options = "preset=faster subq=3 refs=1 partitions=i8x8,i4x4,p8x8 "
                "x264-params=stitchable=1:cpu-independent=1",
     .hasty_options = "preset=ultrafast subq=0 partitions=none",
     .has_hasty_qp = TRUE,
     .halved_chroma = "yuv420p",
     .full_chroma = "yuv444p",
     .best = 5,
     .worst = 45,
     .needs_even = TRUE,
     .reorders = TRUE},
    {.id = "hevc",
     .title = N_("HEVC, smaller and slower"),
     .encoder = "libx265",
     .options = "preset=fast x265-params=log-level=none:info=0:open-gop=0",
     .hasty_options = "preset=ultrafast",
     .halved_chroma = "yuv420p",
     .full_chroma = "yuv444p",
     .best = 8,
     .worst = 48,
     .is_deep = TRUE,
     .needs_even = TRUE,
     .reorders = TRUE},
    {.id = "vp9",
     .title = N_("VP9, for the web"),
     .encoder = "libvpx-vp9",
     .options = "b=0 cpu-used=4 row-mt=1",
     .hasty_options = "deadline=realtime cpu-used=8",
     .with_alpha = {"yuva420p"},
     .halved_chroma = "yuv420p",
     .full_chroma = "yuv444p",
     .best = 8,
     .worst = 63,
     .is_deep = TRUE},
    {.id = "av1",
     .title = N_("AV1, smallest and slowest"),
     .encoder = "libaom-av1",
     .options = "b=0 cpu-used=8 row-mt=1",
     .hasty_options = "usage=realtime",
     .halved_chroma = "yuv420p",
     .full_chroma = "yuv444p",
     .best = 8,
     .worst = 63,
     .is_deep = TRUE},
    {.id = "prores",
     .title = N_("ProRes, for editing"),
     .encoder = "prores_ks",
     .options = "vendor=apl0",
     .halved_chroma = "yuv422p10le",
     .full_chroma = "yuv444p10le",
     .with_alpha = {"yuva444p10le", "yuva444p10le"},
     .best = 1,
     .worst = 15,
     .is_deep = TRUE,
     .needs_even = TRUE},
    {.id = "ffv1",
     .title = N_("FFV1, lossless"),
     .encoder = "ffv1",
     .options = "g=1",
     .with_alpha = {"bgra", "gbrap16le"},
     .is_deep = TRUE},
    {0},
};

/* avformat_query_codec() says yes to pairs that the muxers refuse, and the muxers take some that no player
 * does. */
const RvContainer rv_containers[] = {
    {.ending = "mp4",
     .muxer = "mp4",
     .is_for_devices = TRUE,
     .codecs = "h264,hevc,vp9,av1",
     .sounds = "aac,mp3,mp2,ac3,eac3,alac,dts,opus",
     .sound_encoder = "aac",
     .subtitles = "mov_text",
     .subtitle_encoder = "mov_text"},
    {.ending = "mkv",
     .muxer = "matroska",
     .codecs = "h264,hevc,vp9,av1,prores,ffv1",
     .sounds = "aac,mp3,mp2,mp1,ac3,eac3,alac,dts,opus,vorbis,flac,truehd,mlp,wmav1,wmav2,wavpack,tta,pcm_u8,"
               "pcm_s16le,"
               "pcm_s16be,pcm_s24le,pcm_s24be,pcm_s32le,pcm_s32be,pcm_f32le",
     .sound_encoder = "flac",
     .subtitles = "subrip,ass,webvtt,dvd_subtitle,dvb_subtitle,hdmv_pgs_subtitle",
     .subtitle_encoder = "subrip"},
    {.ending = "mov",
     .muxer = "mov",
     .is_for_devices = TRUE,
     .codecs = "h264,hevc,prores",
     .sounds = "aac,mp3,mp2,ac3,eac3,alac,dts,pcm_u8,pcm_s16le,pcm_s16be,pcm_s24le,pcm_s24be,pcm_s32le,pcm_"
               "s32be,pcm_"
               "f32le,pcm_f32be",
     .sound_encoder = "aac",
     .subtitles = "mov_text",
     .subtitle_encoder = "mov_text"},
    {.ending = "webm",
     .muxer = "webm",
     .is_for_devices = TRUE,
     .codecs = "vp9,av1",
     .sounds = "opus,vorbis",
     .sound_encoder = "libopus",
     .subtitles = "webvtt",
     .subtitle_encoder = "webvtt"},
    {0},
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

/* The first that keeps a map's 16 bits or a picture's HDR, and else the first. */
static const RvCodec *find_codec(const RvContainer *container, const char *id, const RvSampleFormat *format)
{
    const RvCodec *first = NULL;
    for (const RvCodec *codec = rv_codecs; codec->id; codec++) {
        if (!rv_container_takes(container, codec) || (id && g_ascii_strcasecmp(id, codec->id) != 0))
            continue;
        if (format ? codec->is_deep || !rv_sample_format_has_hdr_curve(format) : !codec->halved_chroma)
            return codec;
        if (!first)
            first = codec;
    }
    return first;
}

static gboolean has_full_chroma(const RvEncoding *encoding, const RvContainer *container, RvChroma chroma)
{
    if (!encoding->codec->halved_chroma || chroma != RV_CHROMA_SUITED)
        return chroma != RV_CHROMA_HALVED;
    /* Halved chroma gives an anaglyph faint ghosts, but destroys interleaved rows. */
    const gboolean is_anaglyph = !encoding->layout.stereo_mode;
    const gboolean is_for_devices = container->is_for_devices && !g_str_equal(encoding->codec->id, "prores");
    return encoding->layout.needs_chroma && !(is_anaglyph && is_for_devices);
}

/* Video has no place for a profile, nor for light above white but in PQ and HLG. */
static const RvSampleFormat *format_in_video(const RvSampleFormat *format, const RvCodec *codec)
{
    if (!codec->is_deep || format->type == RV_SAMPLE_BYTE)
        return &rv_srgb8;
    return format->coding.is_video || rv_sample_format_has_srgb_colours(format) ||
                   rv_sample_format_has_hdr_curve(format)
               ? format
               : &rv_srgb16;
}

/* @own is the format of the pictures. Ordinary video is always BT.709, which players assume. */
static const RvSampleFormat *choose_planes(const RvEncoding *encoding, const RvSampleFormat *own,
                                           gboolean full)
{
    const RvSampleFormat *format = encoding->format;
    const RvCodec *codec = encoding->codec;
    if (!codec->halved_chroma && !own->coding.matrix)
        return NULL;
    if (!codec->halved_chroma)
        return encoding->layout.needs_chroma ? rv_sample_format_with_full_chroma(own) : own;
    const AVPixFmtDescriptor *pixels =
        av_pix_fmt_desc_get(av_get_pix_fmt(full ? codec->full_chroma : codec->halved_chroma));
    int matrix = format->primaries == RV_PRIMARIES_BT2020 ? AVCOL_SPC_BT2020_NCL : AVCOL_SPC_BT709;
    if (format != &rv_srgb8 && own->coding.matrix)
        matrix = own->coding.matrix;
    return rv_sample_format_as_planes(format, format == &rv_srgb8 ? pixels->comp[0].depth : 10, matrix, FALSE,
                                      (const int[]){pixels->log2_chroma_w, pixels->log2_chroma_h});
}

static enum AVPixelFormat choose_pixel_format(const RvEncoding *encoding, gboolean is_map)
{
    if (encoding->planes)
        return rv_pixel_format_of(encoding->planes);
    if (is_map)
        return AV_PIX_FMT_GRAY16LE;
    return encoding->format == &rv_srgb8 ? AV_PIX_FMT_BGR0 : rv_planar_rgb_format(encoding->format->bits);
}

gboolean rv_encoding_choose(RvEncoding *encoding, const char *path, const RvVideoOptions *options,
                            RvVideoLayout layout, const RvSampleFormat *format, GError **error)
{
    const gboolean is_map = format == NULL;
    const RvContainer *container = rv_container_for(path);
    if (!container)
        return rv_fail(error, RV_ERROR_USAGE, _("A video's name must end in .mp4, .mkv, .mov or .webm"));
    const RvCodec *codec = find_codec(container, options->codec, format);
    if (!codec)
        return rv_fail(error, RV_ERROR_USAGE, _("A .%s file takes these codecs: %s"), container->ending,
                       container->codecs);
    if (!codec->halved_chroma &&
        (options->quality != RV_QUALITY_UNSAID || options->chroma != RV_CHROMA_SUITED))
        return rv_fail(error, RV_ERROR_USAGE, _("--quality and --chroma cannot apply to a lossless codec"));
    *encoding =
        (RvEncoding){.codec = codec,
                     .layout = layout,
                     .format = is_map ? &rv_srgb8 : format_in_video(rv_sample_format_as_rgb(format), codec),
                     .quality = options->quality == RV_QUALITY_UNSAID ? RV_DEFAULT_QUALITY : options->quality,
                     .tagged = !options->untagged};
    const gboolean full = has_full_chroma(encoding, container, options->chroma);
    encoding->planes = choose_planes(encoding, is_map ? &rv_srgb8 : format, full);
    encoding->pixel_format = av_get_pix_fmt_name(choose_pixel_format(encoding, is_map));
    encoding->is_even = codec->needs_even && !full;
    return TRUE;
}

void rv_encoding_add_alpha(RvEncoding *encoding, const char *path)
{
    const char *pixel_format = encoding->codec->with_alpha[encoding->format != &rv_srgb8];
    /* MP4 has no place for VP9's. */
    if (!pixel_format || g_str_equal(rv_container_for(path)->muxer, "mp4"))
        return;
    encoding->has_alpha = TRUE;
    encoding->pixel_format = pixel_format;
    if (!encoding->codec->halved_chroma)
        encoding->planes = NULL;
}
