/* DPX, BMP, TGA and a few other plain formats, through FFmpeg. libvips would hand them to ImageMagick. */
#include "rv-av-frame.h"
#include "rv-container.h"
#include "rv-dpx.h"
#include "rv-filter-chain.h"
#include "rv-output-file.h"
#include "rv-photo-tags.h"
#include "rv-photo.h"

#include <libavcodec/avcodec.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/pixdesc.h>

static enum AVCodecID find_codec(const char *path, GBytes *file)
{
    /* Two letters are a weak signature, so the size of the header must be plausible too. */
    const guint8 *bytes = g_bytes_get_data(file, NULL);
    if (rv_bytes_have(file, 0, "BM") && g_bytes_get_size(file) >= 26 && AV_RL32(bytes + 14) <= 124)
        return AV_CODEC_ID_BMP;
    if (rv_bytes_have(file, 0, "SDPX") || rv_bytes_have(file, 0, "XPDS"))
        return AV_CODEC_ID_DPX;
    if (rv_bytes_have(file, 0, "qoif"))
        return AV_CODEC_ID_QOI;
    if (rv_bytes_have(file, 0, "/* XPM */"))
        return AV_CODEC_ID_XPM;
    /* TGA has no signature. */
    return rv_has_ending(path, "tga") ? AV_CODEC_ID_TARGA : AV_CODEC_ID_NONE;
}

static gboolean recognises(const char *path, GBytes *file)
{
    return find_codec(path, file) != AV_CODEC_ID_NONE;
}

/* The decoder's own refusal would not name the limit. */
static gboolean check_size(enum AVCodecID codec, GBytes *file, GError **error)
{
    enum { DPX_WIDTH = 772, DPX_HEIGHT = 776 };
    const guint8 *bytes = g_bytes_get_data(file, NULL);
    if (codec == AV_CODEC_ID_DPX && g_bytes_get_size(file) >= DPX_HEIGHT + 4)
        return bytes[0] == 'S'
                   ? rv_check_picture_size(AV_RB32(bytes + DPX_WIDTH), AV_RB32(bytes + DPX_HEIGHT), error)
                   : rv_check_picture_size(AV_RL32(bytes + DPX_WIDTH), AV_RL32(bytes + DPX_HEIGHT), error);
    if (codec == AV_CODEC_ID_QOI && g_bytes_get_size(file) >= 12)
        return rv_check_picture_size(AV_RB32(bytes + 4), AV_RB32(bytes + 8), error);
    return codec != AV_CODEC_ID_BMP || AV_RL32(bytes + 14) < 40 ||
           rv_check_picture_size((gint32)AV_RL32(bytes + 18), llabs((gint32)AV_RL32(bytes + 22)), error);
}

/* Its decoder makes up the pixels that are missing. */
static gboolean is_truncated_qoi(GBytes *file)
{
    static const char ending[8] = {[7] = 1};
    const gsize size = g_bytes_get_size(file);
    return size < sizeof ending || memcmp(g_bytes_get_region(file, 1, size - sizeof ending, sizeof ending),
                                          ending, sizeof ending) != 0;
}

static int decode_frame(enum AVCodecID codec, GBytes *file, AVFrame *frame, RvPhotoFacts *facts)
{
    AVCodecContext *decoder = avcodec_alloc_context3(avcodec_find_decoder(codec));
    AVPacket *packet = av_packet_alloc();
    decoder->max_pixels = RV_WITH_PADDING(RV_MOST_PIXELS);
    decoder->err_recognition = AV_EF_EXPLODE;
    int status = av_new_packet(packet, (int)MIN(g_bytes_get_size(file), G_MAXINT));
    if (status >= 0) {
        memcpy(packet->data, g_bytes_get_data(file, NULL), packet->size);
        status = avcodec_open2(decoder, NULL, NULL);
    }
    if (status >= 0)
        status = avcodec_send_packet(decoder, packet);
    if (status >= 0)
        status = avcodec_receive_frame(decoder, frame);
    const AVDictionaryEntry *timecode = av_dict_get(frame->metadata, "timecode", NULL, 0);
    g_strlcpy(facts->timecode.text, timecode ? timecode->value : "", sizeof facts->timecode.text);
    facts->pixel_aspect = codec == AV_CODEC_ID_DPX ? av_q2d(decoder->sample_aspect_ratio) : 0;
    facts->rate = decoder->framerate.den > 0 ? av_q2d(decoder->framerate) : 0;
    av_packet_free(&packet);
    avcodec_free_context(&decoder);
    return status;
}

static RvPicture *decode(const char *path, GBytes *file, RvPhotoFacts *facts, GError **error)
{
    const enum AVCodecID codec = find_codec(path, file);
    if (!check_size(codec, file, error))
        return NULL;
    rv_av_take_over_log();
    AVFrame *frame = av_frame_alloc();
    RvFilterChain chain = {0};
    int status = codec == AV_CODEC_ID_QOI && is_truncated_qoi(file) ? AVERROR_EOF
                                                                    : decode_frame(codec, file, frame, facts);
    if (codec == AV_CODEC_ID_DPX)
        rv_dpx_list(file, facts->inventory);
    /* Programs fill in a DPX's transfer at random, so its numbers are taken as they are. */
    const int bits = status >= 0 ? MIN(av_pix_fmt_desc_get(frame->format)->comp[0].depth, 16) : 0;
    if (status >= 0)
        status = rv_filter_chain_open(&chain, frame, bits > 8 ? "format=rgba64" : "format=rgba");
    if (status >= 0)
        status = rv_filter_chain_run(&chain, frame);
    RvPicture *picture = NULL;
    if (status >= 0 && bits > 8)
        picture = rv_picture_of_av_frame(
            frame, rv_sample_format_new((RvSampleFormat){.type = RV_SAMPLE_SHORT, .bits = bits}), TRUE);
    else if (status >= 0)
        picture = rv_picture_of_av_frame(frame, &rv_srgb8, TRUE);
    if (!picture)
        rv_fail_damaged_picture(error, av_err2str(status));
    rv_filter_chain_close(&chain);
    av_frame_free(&frame);
    return picture;
}

const RvPhotoDecoder rv_bitmap_decoder = {.recognises = recognises, .decode = decode};
