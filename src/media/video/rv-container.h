/* Opening a video file safely, and finding where its frames are. */
#pragma once

#include "rv-error.h"

#include <libavformat/avformat.h>
#include <libavutil/avstring.h>

/* Above 8K side by side. */
#define RV_MOST_FRAME_PIXELS 80e6

/* Above this size, as few frames as possible are held in memory. */
#define RV_LARGE_FRAME_PIXELS 4e6

/* Keeps FFmpeg from printing. */
void rv_av_take_over_log(void);

/* Opens a local file of a known container type, which can reach no other file and no network. */
AVFormatContext *rv_container_open(const char *path, AVStream **video, GError **error);

typedef struct {
    gint64 shown, decoded; /* Timestamps. */
} RvKeyFrame;

typedef struct {
    GArray *times;      /* gint64: each frame's timestamp, in the order shown. */
    GArray *key_frames; /* RvKeyFrame, in the same order. */
    /* Whether a timestamp names one frame. If not, frames can only be counted from the start. */
    gboolean seekable;
    gboolean damaged; /* The container's reader had to skip something. */
    gint64 end;       /* When the last frame stops being shown. */
} RvVideoIndex;

/* Reads every packet, without decoding. Fails if the file ends before its header says. */
gboolean rv_video_index_read(RvVideoIndex *index, AVFormatContext *container, AVStream *video,
                             GError **error);
void rv_video_index_clear(RvVideoIndex *index);
/* The place of @time among sorted @times, or -1. */
int rv_times_find(const GArray *times, gint64 time);

/* Fails with FFmpeg's words for @code inside the product's own. */
gboolean rv_fail_av(GError **error, int code);
