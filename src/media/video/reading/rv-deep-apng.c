#include "rv-deep-apng.h"

#include "rv-av-frame.h"
#include "rv-boxes.h"

#include <libavutil/intreadwrite.h>

enum { DISPOSE_NOTHING, DISPOSE_TO_CLEAR, DISPOSE_TO_PREVIOUS };

gboolean rv_is_deep_apng(const AVCodecParameters *codec)
{
    return codec->codec_id == AV_CODEC_ID_APNG &&
           (codec->format == AV_PIX_FMT_RGBA64BE || codec->format == AV_PIX_FMT_YA16BE);
}

void rv_deep_apng_prepare(RvDeepApng *apng, AVPacket *packet)
{
    enum { DISPOSAL = 24, BLEND = 25, LONGEST_SIDE = 1 << 20 };
    if (av_packet_make_writable(packet) < 0)
        return;
    RvSlice rest = {packet->data, packet->size};
    for (RvBox chunk; rv_next_png_chunk(&rest, &chunk);) {
        if (!g_str_equal(chunk.type, "fcTL") || chunk.body.size <= BLEND)
            continue;
        int *const fields[] = {&apng->width, &apng->height, &apng->left, &apng->top};
        for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
            *fields[i] = (int)MIN(rv_slice_number(chunk.body, 4 + 4 * i, 4), LONGEST_SIDE);
        guint8 *control = packet->data + (chunk.body.bytes - packet->data);
        apng->disposal = control[DISPOSAL];
        apng->blends = control[BLEND];
        control[DISPOSAL] = control[BLEND] = 0;
    }
}

/* Straight alpha, which is the last of @channels. */
static void lay_over(guint8 *below, const guint8 *above, int channels)
{
    const int last = 2 * (channels - 1);
    const double cover = AV_RB16(above + last) / 65535.0, rest = (1 - cover) * AV_RB16(below + last) / 65535;
    if (cover == 0)
        return;
    for (int at = 0; at < last; at += 2)
        AV_WB16(below + at,
                (guint16)lround((cover * AV_RB16(above + at) + rest * AV_RB16(below + at)) / (cover + rest)));
    AV_WB16(below + last, (guint16)lround(65535 * (cover + rest)));
}

static guint8 *pixel_at(const AVFrame *frame, int x, int y, int channels)
{
    return frame->data[0] + (gssize)y * frame->linesize[0] + (gssize)x * 2 * channels;
}

void rv_deep_apng_compose(RvDeepApng *apng, AVFrame *frame)
{
    const int channels = frame->format == AV_PIX_FMT_YA16BE ? 2 : 4;
    if (!apng->canvas) {
        apng->canvas = rv_av_frame_new(frame->format, frame->width, frame->height);
        memset(apng->canvas->data[0], 0, (gsize)apng->canvas->linesize[0] * frame->height);
    }
    AVFrame *shown = rv_av_frame_new(frame->format, frame->width, frame->height);
    av_frame_copy(shown, apng->canvas);
    av_frame_copy_props(shown, frame);
    for (int y = apng->top; y < MIN(apng->top + apng->height, frame->height); y++) {
        for (int x = apng->left; x < MIN(apng->left + apng->width, frame->width); x++) {
            guint8 *pixel = pixel_at(shown, x, y, channels), *kept = pixel_at(apng->canvas, x, y, channels);
            if (apng->blends)
                lay_over(pixel, pixel_at(frame, x, y, channels), channels);
            else
                memcpy(pixel, pixel_at(frame, x, y, channels), (gsize)2 * channels);
            if (apng->disposal == DISPOSE_NOTHING)
                memcpy(kept, pixel, (gsize)2 * channels);
            else if (apng->disposal == DISPOSE_TO_CLEAR)
                memset(kept, 0, (gsize)2 * channels);
        }
    }
    av_frame_unref(frame);
    av_frame_move_ref(frame, shown);
    av_frame_free(&shown);
}

void rv_deep_apng_clear(RvDeepApng *apng)
{
    av_frame_free(&apng->canvas);
}
