/* One decoder of a video's frames, by number. A frame is the same whether it was sought or reached in order.
 */
#pragma once

#include "rv-reader.h"
#include "rv-video-display.h"
#include "rv-video-index.h"

typedef struct RvVideo RvVideo;

/* All that it decodes goes into @ring, and all that the file carries into @inventory. Both must outlive it.
 */
RvVideo *rv_video_open(const char *path, RvSourceOptions options, RvFrameRing *ring, RvInventory *inventory,
                       GError **error);
/* Another decoder of the same file, with its own position and the same ring. It describes nothing. */
RvVideo *rv_video_clone(const RvVideo *video, GError **error);
void rv_video_free(RvVideo *video);

/* Any thread may ask these. The first fills in all of @reader but its class, its ring and its inventory. */
void rv_video_describe(const RvVideo *video, RvReader *reader);
const RvVideoIndex *rv_video_index(const RvVideo *video);
const RvVideoDisplay *rv_video_display(const RvVideo *video);
/* About what one frame takes in the ring. */
gsize rv_video_frame_bytes(const RvVideo *video);
/* Where decoding has to start for that frame. */
int rv_video_key_frame_before(const RvVideo *video, int number);
/* Whether a decoder that has reached frame @position is better off going on to @number than jumping. */
gboolean rv_video_goes_on_to(const RvVideo *video, int position, int number);

/* One thread at a time may call these two. What is decoded is an AVFrame. */
RvRingFrame *rv_video_decode(RvVideo *video, int number, GError **error);
/* Frees the frames that the decoder holds. The next one is then found by a jump. */
void rv_video_rest(RvVideo *video);
/* Fails with RV_ERROR_DOUBTFUL if the file is truncated, or if what has been read so far is damaged or says
 * that it is stereo. */
gboolean rv_video_check_plain(const RvVideo *video, GError **error);

/* Seconds since the first frame; one past the last gives the length. Any thread may ask. */
double rv_video_time(const RvVideo *video, int number);
/* The first frame's time on the container's clock. */
double rv_video_start(const RvVideo *video);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvVideo, rv_video_free)
