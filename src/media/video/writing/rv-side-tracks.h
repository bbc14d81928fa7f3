/* Carries all of a video but its pictures into another file: sound, subtitles, fonts, chapters and titles. */
#pragma once

#include "rv-av-output.h"
#include "rv-mp4.h"
#include "rv-video-format.h"
#include "rv-video-index.h"

typedef struct RvSideTracks RvSideTracks;

/* Seconds on the source's clock. */
typedef struct {
    double zero;       /* Becomes the output's time 0. */
    double start, end; /* What is kept. Either may be infinite. */
} RvTimeWindow;

typedef struct {
    AVFormatContext *input;
    const AVStream *video;
    const RvVideoIndex *index; /* Of that video. */
    AVFormatContext *output;
    const RvContainer *container;
    RvTimeWindow window;
    int drawn_subtitles;          /* Counted among the subtitles, from 1. This one is left out. */
    GPtrArray *notes;             /* Receives a sentence on whatever is changed. */
    const RvInventory *inventory; /* The input's. */
    GArray *changes; /* For an MP4 or a MOV, it receives each RvMp4Change that is due afterwards. Or NULL. */
} RvCarriage;

/* Adds streams to the output. Whatever tells where the video was shot is left out. */
RvSideTracks *rv_side_tracks_new(const RvCarriage *carriage);
/* Writes what comes before @time on the output's clock. Infinity writes the rest. Returns FFmpeg's status. */
int rv_side_tracks_advance(RvSideTracks *self, double time);
void rv_side_tracks_free(RvSideTracks *self);
