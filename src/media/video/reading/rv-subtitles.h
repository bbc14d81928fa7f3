/* Drawing text subtitles, through libass. Any thread may call this. */
#pragma once

#include "rv-resample.h"
#include "rv-source.h"

typedef struct {
    const char *file;     /* SubRip, ASS or WebVTT. If it is empty, */
    int track;            /* this one of the source's subtitle tracks, counted from 1. */
    const char *encoding; /* The file's, by iconv's name. If it is empty, any of Unicode's. */
} RvSubtitleChoice;

/* What is shown during @frame, in a picture of @width × @height. The result holds only the part @place, and
 * is one transparent pixel if nothing is. */
RvPicture *rv_subtitles_draw(RvSubtitleChoice choice, const RvSource *source, int frame, int width,
                             int height, RvRect *place, GError **error);
