/* FFmpeg cannot lay a frame of a 16-bit animated PNG over the one before. It is told to decode each frame's
 * own pixels, and they are laid over here. */
#pragma once

#include <glib.h>
#include <libavcodec/avcodec.h>

/* It starts zeroed. */
typedef struct {
    int left, top, width, height, disposal, blends; /* Of the frame that is being decoded. */
    AVFrame *canvas;
} RvDeepApng;

gboolean rv_is_deep_apng(const AVCodecParameters *codec);
/* Each packet goes through the first, and its frame through the second before the next packet. */
void rv_deep_apng_prepare(RvDeepApng *apng, AVPacket *packet);
void rv_deep_apng_compose(RvDeepApng *apng, AVFrame *frame);
/* Before the first frame is decoded again, and at the end. */
void rv_deep_apng_clear(RvDeepApng *apng);
