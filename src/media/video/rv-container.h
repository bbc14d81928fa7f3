/* Opening a video file safely. */
#pragma once

#include "rv-photo.h"

#include <libavformat/avformat.h>
#include <libavutil/avstring.h>

/* Above 8K side by side. */
#define RV_MOST_FRAME_PIXELS 80e6

/* FFmpeg's decoders count the padding of their rows against a limit. */
#define RV_WITH_PADDING(pixels) ((gint64)(1.02 * (pixels)))

/* Above this size, as few frames as possible are held in memory. */
#define RV_LARGE_FRAME_PIXELS 4e6

/* Fails if it passes the limit on a video's frames. */
gboolean rv_check_frame_size(int width, int height, GError **error);

/* Keeps FFmpeg from printing. */
void rv_av_take_over_log(void);

/* Opens @text as one of these @formats, separated by commas, and nothing that it names. Returns FFmpeg's
 * status.
 */
int rv_av_open_text(AVFormatContext **container, const char *text, const char *formats);
/* Opens a local file of a known container type, which can reach no other file and no network. @video receives
 * the track that a player would show. */
AVFormatContext *rv_container_open(const char *path, AVStream **video, GError **error);
/* The same without decoding a frame, so only its header is known. @video may receive NULL. */
AVFormatContext *rv_container_open_unprobed(const char *path, AVStream **video, GError **error);
/* Opens a file again whose track had these @parameters. It decodes no frame if the header lists the tracks.
 */
AVFormatContext *rv_container_reopen(const char *path, const AVCodecParameters *parameters, AVStream **video,
                                     GError **error);
/* Whether it is QuickTime's or Matroska's kind, with a header that lists the tracks and times of display. */
gboolean rv_container_is_indexed(const AVFormatContext *container);
/* The subtitle track of that number among them, counted from 1, or NULL. */
AVStream *rv_container_subtitles(const AVFormatContext *container, int number);
/* Whether its reader has had to skip something, if it is the last that this thread has opened. */
gboolean rv_container_has_complained(const AVFormatContext *container);

/* Fails with FFmpeg's words for @code inside the product's own. */
gboolean rv_fail_av(GError **error, int code);

gboolean rv_stream_is_stereo(const AVStream *video);
/* Whether Matroska carries its alpha beside each frame. */
gboolean rv_stream_has_side_alpha(const AVStream *video);
/* RV_TRAIT_SPHERE, RV_TRAIT_OTHER_PROJECTION or 0. */
RvTraits rv_stream_projection(const AVStream *video);
/* As a whole sphere, which faces as @model does if that is given and is one. */
void rv_stream_tag_sphere(AVStream *video, const AVStream *model);
/* Whether it is Dolby Vision whose base layer has colours that only Dolby's own reader can make right. */
gboolean rv_stream_needs_dolby(const AVStream *video);
RvTimecode rv_container_timecode(const AVFormatContext *container);
/* NULL if there is none. */
const void *rv_stream_side_data(const AVStream *video, enum AVPacketSideDataType type);
void *rv_stream_new_side_data(AVStream *video, enum AVPacketSideDataType type, size_t size);
/* The nine numbers of its display matrix, or NULL. */
const int32_t *rv_stream_matrix(const AVStream *video);
/* Left view first: side by side, or else on top. */
void rv_stream_tag_stereo(AVStream *video, gboolean beside);
/* Newer FFmpegs copy it along with the codec's parameters. */
void rv_stream_forget_side_data(AVStream *video);
