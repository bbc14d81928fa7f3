/* Bringing every channel of a sound into a layout that the encoders know. */
#pragma once

#include <glib.h>
#include <libavcodec/codec_id.h>
#include <libavutil/channel_layout.h>

/* The smallest layout that has a place for each channel, or else the widest. */
void rv_channels_choose(AVChannelLayout *chosen, const AVChannelLayout *source, enum AVCodecID encoder);
/* The pan filter that does it. A channel without a place is mixed into the front, on its own side. Channels
 * of @source that have no names are given some. */
char *rv_channels_filter(AVChannelLayout *source, const AVChannelLayout *chosen);
