/* Where a video's frames are, and what else one reading of its file tells. */
#pragma once

#include "rv-container.h"
#include "rv-key.h"

typedef struct {
    gint64 shown, decoded; /* Timestamps. */
} RvKeyFrame;

/* A place to jump to in a file whose timestamps do not name its frames. */
typedef struct {
    gint64 place, time; /* Of the packet: in the file, and when it is decoded. */
    int size;
    int number; /* Of its frame. */
} RvLandmark;

typedef struct {
    int stream;
    gboolean is_default;
    char title[96]; /* With its language and its codec. */
} RvSoundTrack;

typedef struct {
    /* Whether a timestamp names one frame. If not, frames can only be counted from the start, and the next
     * three are empty until that has been done. */
    gboolean seekable;
    GArray *times;      /* gint64: each frame's timestamp, in the order shown. */
    GArray *key_frames; /* RvKeyFrame, in the same order. */
    GArray *seconds;    /* double: when each frame is shown, on a clock without jumps, and then the end. */
    GArray *shifts;     /* For rv_clock_correct(). */
    GArray *telemetry;  /* RvTelemetry, by track. */
    GArray *sounds;     /* RvSoundTrack. */
    GArray *captions;   /* RvCaptionPair. */
    /* Where it is not seekable, the counting fills these in. */
    GArray *landmarks;    /* RvLandmark. */
    GArray *fingerprints; /* RvKey: of each frame's pixels. */
    gboolean damaged;     /* The container's reader had to skip something. */
    gboolean truncated;   /* The file ends before its header says. The frames are those that are whole. */
    double start;         /* Of the earliest track, which is where a player's clock starts. */
    gint64 partial_at;    /* The place in the file of a last packet that is not whole, or -1. */
    RvKey content;        /* Of all the video's packets. */
} RvVideoIndex;

/* Reads every packet, without decoding. Fails only if it is cancelled. */
gboolean rv_video_index_read(RvVideoIndex *index, AVFormatContext *container, AVStream *video,
                             GError **error);
/* The two then share their arrays. */
void rv_video_index_copy(RvVideoIndex *index, const RvVideoIndex *from);
void rv_video_index_clear(RvVideoIndex *index);
/* The place of @time among sorted @times, or -1. */
int rv_times_find(const GArray *times, gint64 time);

/* Whether @packet only marks a frame that was dropped. */
gboolean rv_packet_is_placeholder(const AVStream *video, const AVPacket *packet);
/* The seconds between frames that the file declares. */
double rv_stream_interval(AVFormatContext *container, AVStream *video);
