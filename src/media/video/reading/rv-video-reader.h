/* A video as a reader: a few decoders, and the ring of frames that they share. */
#pragma once

#include "rv-video.h"

RvReader *rv_video_reader_open(const char *path, RvSourceOptions options, GError **error);
/* The same for a video of maps, which is read only around the frame that is being made. */
RvReader *rv_video_reader_open_maps(const char *path, GError **error);
/* A frame as one channel. A matte is the frame's alpha, unless that is all opaque. */
RvImage *rv_video_reader_map(RvReader *reader, int number, gboolean is_matte, GError **error);

/* NULL unless @reader reads a video, or a part of one. */
const RvVideo *rv_video_of_reader(const RvReader *reader);

/* From its header alone, which is quick, but need not be right. Zeroes if that says nothing. */
RvExtent rv_video_guess_extent(const char *path);
