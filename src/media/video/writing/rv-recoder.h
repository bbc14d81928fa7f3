/* Re-encodes a sound or subtitle track for a container that cannot hold it as it is. */
#pragma once

#include "rv-av-output.h"

typedef struct RvRecoder RvRecoder;

/* Adds @stream to @output. NULL if the track cannot be decoded, or that encoder cannot take it. */
RvRecoder *rv_recoder_new(const AVStream *track, const char *encoder, AVFormatContext *output,
                          AVStream **stream);
/* Takes a packet in the track's time base, or NULL at the end. Returns FFmpeg's status. */
int rv_recoder_put(RvRecoder *recoder, AVPacket *packet);
/* How many packets could not be decoded. */
int rv_recoder_count_lost(const RvRecoder *recoder);
void rv_recoder_free(RvRecoder *recoder);
