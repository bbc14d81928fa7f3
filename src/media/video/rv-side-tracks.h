/* Carries all of a film but its pictures into another file: sound, subtitles, fonts, chapters and titles. */
#pragma once

#include "rv-av-output.h"
#include "rv-film-format.h"

typedef struct RvSideTracks RvSideTracks;

/* Seconds on the source's clock. */
typedef struct {
    double zero;       /* Becomes the output's time 0. */
    double start, end; /* What is kept. Either may be infinite. */
} RvTimeWindow;

/* Adds streams to @output, and to @notes a sentence on whatever is changed or left out. */
RvSideTracks *rv_side_tracks_new(AVFormatContext *input, const AVStream *video, AVFormatContext *output,
                                 const RvContainer *container, RvTimeWindow window, GPtrArray *notes);
/* Writes what comes before @time on the output's clock. Infinity writes the rest. Returns FFmpeg's status. */
int rv_side_tracks_advance(RvSideTracks *self, double time);
void rv_side_tracks_free(RvSideTracks *self);
