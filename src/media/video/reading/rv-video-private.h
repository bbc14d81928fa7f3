/* What the decoding of a video and its survey share. */
#pragma once

#include "rv-clock.h"
#include "rv-deep-apng.h"
#include "rv-filter-chain.h"
#include "rv-landmarks.h"
#include "rv-reader.h"
#include "rv-video-display.h"

#include <libavcodec/avcodec.h>

typedef struct RvVideo RvVideo;

struct RvVideo {
    char *path;
    AVFormatContext *container;
    AVStream *stream;
    AVCodecParameters *parameters; /* The first reader's, for its clones. They outlast a reopening. */
    AVCodecContext *decoder;
    AVPacket *packet;
    RvClock *clock; /* Only while the frames are being counted. */
    RvTrail trail;
    RvTraits traits;
    const RvSampleFormat *format;
    RvTimecode timecode;
    gboolean needs_dolby;
    gboolean is_stereo, has_second_view;
    RvInventory *inventory; /* The first reader's. */
    guint64 listed_side_data;
    RvCrop crop;
    gboolean is_deep_apng;
    RvDeepApng apng;
    int damaged; /* The first frame that the decoder had to patch up, or RV_NO_NUMBER. */
    RvVideoIndex index;
    RvVideoDisplay display;
    gboolean interlaced;
    /* Five stored frames then make four of those that it gives. The index and the decoder count stored ones.
     */
    gboolean telecined;
    int rebuilt; /* The number of the next frame out of the pulldown's filters. */
    RvFilterChain deinterlacer;
    AVFrame *waiting; /* Of another size, until the deinterlacer has given up the frames before it. */
    int decoded;      /* The number of the last frame out of the decoder, or RV_NO_NUMBER after a jump. */
    gboolean lost;    /* The decoder must jump before it is read. */
    int given;        /* The number of the last frame that went into the ring. */
    RvFrameRing *ring;
    gsize frame_bytes;
};

/* @known is NULL for the first reader of a file. */
RvVideo *rv_video_new(const char *path, const AVCodecParameters *known, RvFrameRing *ring, GError **error);
gboolean rv_video_rewind(RvVideo *video, GError **error);
/* The next frame that the index knows, with its number in place of its timestamp. Returns FFmpeg's status. */
int rv_video_next_stored(RvVideo *video, AVFrame *frame);
