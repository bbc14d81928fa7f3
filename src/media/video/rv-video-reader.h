/* A video behind the readers' interface. */
#pragma once

#include "rv-video.h"

RvReader *rv_video_reader_open(const char *path, GError **error);
/* The video that @reader reads, or NULL if it is another kind of reader. */
const RvVideo *rv_video_of_reader(const RvReader *reader);
