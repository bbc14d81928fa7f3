/* The run of frames that an export writes, as a video file or as numbered pictures. */
#pragma once

#include "rv-source.h"
#include "rv-video-format.h"

/* An interruption costs at most this many frames of a video. */
enum { RV_PIECE_FRAMES = 100 };

typedef struct {
    int first, last;
    RvVideoOptions options;
    const char *picture_ending;
    gboolean force;   /* Goes on with a source that is damaged or tagged as stereo. */
    GPtrArray *notes; /* Receives a sentence on whatever is changed or left out. */
    GArray *script;   /* Optional: a depth script, which receives the frames that are made in stereo. */
} RvFrameRun;

/* Whether a video that is written to @path becomes numbered pictures: it ends in "/", or is a picture's name
 * with a place for a number. */
gboolean rv_is_numbered_output(const char *path);
/* The file that @frame then gets. It has the number of a sequence's own. */
char *rv_frame_run_path(const char *path, const RvFrameRun *run, const RvSource *source, int frame);

/* Fails if the file has changed, or is doubtful and the video is not forced. */
gboolean rv_frame_run_check_source(const RvFrameRun *run, RvSource *source, GError **error);
