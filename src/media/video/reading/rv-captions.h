/* Closed captions, which broadcasts and DVDs carry inside the picture's stream. They become a track of text.
 */
#pragma once

#include "rv-container.h"

/* Two bytes of CEA-608's first field. */
typedef struct {
    double second;
    guint8 bytes[2];
} RvCaptionPair;

/* Each appends to an array of RvCaptionPair: from a packet in ATSC's way, without decoding it, or from a
 * frame. */
void rv_captions_take_packet(GArray *pairs, const AVPacket *packet, double second);
void rv_captions_take_frame(GArray *pairs, const AVFrame *frame, double second);

typedef struct {
    AVFormatContext *holder;
    AVStream *track; /* Of ASS. */
    GQueue cues;     /* Its AVPackets, in order. */
} RvCaptions;

/* @pairs may be in any order of time. What still shows after the last is shown until @end. */
RvCaptions *rv_captions_decode(const GArray *pairs, double end);
void rv_captions_free(RvCaptions *captions);
