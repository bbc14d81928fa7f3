/* The rate and the timecode that a written file takes over from its source. */
#pragma once

#include "rv-source.h"

typedef struct {
    int frames, seconds;
} RvRate;

/* A standard rate if the frames keep to one, else their mean. A container's own claim is often that of the
 * screen. */
RvRate rv_source_rate(const RvSource *source);

/* Empty if the source has none. */
RvTimecode rv_source_timecode(const RvSource *source, int frame);
