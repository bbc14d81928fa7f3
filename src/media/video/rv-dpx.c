#include "rv-dpx.h"

#include "rv-av-frame.h"
#include "rv-av-output.h"
#include "rv-container.h"
#include "rv-filter-chain.h"

/* FFmpeg has alpha only at 8 and 16 bits. */
static int make_frame(const RvPicture *picture, AVFrame **frame)
{
    const int bits = picture->format->bits;
    if (!picture->has_alpha && (bits == 10 || bits == 12)) {
        *frame = rv_planar_rgb_frame(picture, bits);
        return 0;
    }
    *frame = rv_av_frame_of_picture(picture);
    RvFilterChain chain = {0};
    int status = rv_filter_chain_open(&chain, *frame,
                                      picture->has_alpha ? "null"
                                      : bits == 8        ? "format=rgb24"
                                                         : "format=rgb48");
    if (status >= 0)
        status = rv_filter_chain_run(&chain, *frame);
    rv_filter_chain_close(&chain);
    return status;
}

GBytes *rv_dpx_encode(const RvPicture *picture, GError **error)
{
    rv_av_take_over_log();
    AVFrame *frame = NULL;
    AVPacket *packet = av_packet_alloc();
    AVCodecContext *encoder = avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_DPX));
    int status = make_frame(picture, &frame);
    encoder->width = picture->width;
    encoder->height = picture->height;
    encoder->pix_fmt = frame->format;
    encoder->time_base = encoder->sample_aspect_ratio = (AVRational){1, 1};
    if (status >= 0 && (status = avcodec_open2(encoder, NULL, NULL)) >= 0 &&
        (status = avcodec_send_frame(encoder, frame)) >= 0)
        status = avcodec_receive_packet(encoder, packet);
    GBytes *bytes = status >= 0 ? g_bytes_new(packet->data, packet->size) : NULL;
    if (!bytes)
        rv_fail(error, RV_ERROR_FAILED, _("The picture cannot be written (%s)"), av_err2str(status));
    avcodec_free_context(&encoder);
    av_packet_free(&packet);
    av_frame_free(&frame);
    return bytes;
}
