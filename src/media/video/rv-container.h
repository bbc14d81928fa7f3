/* Opening a video file safely. */
#pragma once

#include "rv-error.h"

#include <libavformat/avformat.h>
#include <libavutil/avstring.h>

/* Above 8K side by side. */
#define RV_MOST_FRAME_PIXELS 80e6

/* Above this size, as few frames as possible are held in memory. */
#define RV_LARGE_FRAME_PIXELS 4e6

/* Fails if it passes the limit on a video's frames. */
gboolean rv_check_frame_size(int width, int height, GError **error);

/* Keeps FFmpeg from printing. */
void rv_av_take_over_log(void);

/* Opens a local file of a known container type, which can reach no other file and no network. @video receives
 * the track that a player would show. */
AVFormatContext *rv_container_open(const char *path, AVStream **video, GError **error);
/* Whether its reader has had to skip something, if it is the last that this thread has opened. */
gboolean rv_container_has_complained(const AVFormatContext *container);

/* Fails with FFmpeg's words for @code inside the product's own. */
gboolean rv_fail_av(GError **error, int code);

gboolean rv_stream_is_stereo(const AVStream *video);
gboolean rv_stream_is_spherical(const AVStream *video);
/* The nine numbers of its display matrix, or NULL. */
const int32_t *rv_stream_matrix(const AVStream *video);
/* Left view first: side by side, or else on top. */
void rv_stream_tag_stereo(AVStream *video, gboolean beside);
/* Newer FFmpegs copy it along with the codec's parameters. */
void rv_stream_forget_side_data(AVStream *video);
