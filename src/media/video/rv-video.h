/* A video's frames by number. A frame is the same whether it was sought or reached in order. */
#pragma once

#include "rv-reader.h"
#include "rv-video-index.h"

typedef struct RvVideo RvVideo;

RvVideo *rv_video_open(const char *path, GError **error);
/* Fills in all of @reader but its class. */
void rv_video_describe(const RvVideo *video, RvReader *reader);
const RvVideoIndex *rv_video_index(const RvVideo *video);
void rv_video_free(RvVideo *video);

/* Another reader of the same file, with its own position. Its frames have at most about @pixels. */
RvVideo *rv_video_clone(const RvVideo *video, double pixels, GError **error);

/* One thread at a time may call these. A reader gives either pictures or maps. */
RvPicture *rv_video_frame(RvVideo *video, int number, GError **error);
/* A matte is the frame's alpha, unless that is all opaque. */
RvImage *rv_video_map(RvVideo *video, int number, gboolean is_matte, GError **error);
/* About how many frames must be decoded to get that one. */
int rv_video_distance(const RvVideo *video, int number);

/* Where frames are large, frees what can be made again without decoding. */
void rv_video_rest(RvVideo *video);
/* Fails with RV_ERROR_DOUBTFUL if the file is truncated, or if what has been read so far is damaged or says
 * that it is stereo. */
gboolean rv_video_check_plain(const RvVideo *video, GError **error);

/* Seconds since the first frame; one past the last gives the length. Any thread may ask. */
double rv_video_time(const RvVideo *video, int number);
/* The first frame's time on the container's clock. */
double rv_video_start(const RvVideo *video);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvVideo, rv_video_free)
