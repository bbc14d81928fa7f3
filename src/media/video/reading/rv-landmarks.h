/* Seeking in a file whose timestamps do not name its frames, such as an MPEG program stream.
 *
 * While the frames are counted, the place of each key frame's packet is noted, and a fingerprint of every
 * frame. After a jump to such a place, the fingerprints tell where the decoder is, and prove that it goes on
 * as it did then. */
#pragma once

#include "rv-video-index.h"

enum { RV_NO_NUMBER = -1, RV_OFF_THE_TRAIL = -2 };

/* One reader's way through the file. It starts zeroed, at the file's start. */
typedef struct {
    guint shown; /* While counting: how many landmarks have come out of the decoder. */
    gboolean has_jumped;
    RvLandmark sought; /* Its size is 0 once its packet has come. */
    int patience;      /* For how many more frames the sought one is waited for, or 0. */
} RvTrail;

/* While the frames are counted, these take each packet of the video and each frame. */
void rv_trail_note_packet(const RvVideoIndex *index, const AVPacket *packet);
void rv_trail_note_frame(RvTrail *trail, const RvVideoIndex *index, const AVFrame *frame);
/* After the last. */
void rv_trail_finish(RvTrail *trail, const RvVideoIndex *index);

/* The last landmark at or before that frame, or 0 for the file's start. */
int rv_landmark_before(const RvVideoIndex *index, int number);

/* Returns FFmpeg's status. */
int rv_trail_jump(RvTrail *trail, const RvVideoIndex *index, int landmark, AVFormatContext *container,
                  const AVStream *video);
/* Whether this packet of the video is for the decoder. Those before the sought one are not. */
gboolean rv_trail_admits(RvTrail *trail, const AVPacket *packet);
/* The number of the frame that follows frame @last, or one of the two above. */
int rv_trail_number(RvTrail *trail, const RvVideoIndex *index, const AVFrame *frame, int last);
