/* Writing a file through FFmpeg. Only this folder includes it. Functions return FFmpeg's status codes. */
#pragma once

#include <glib.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

int rv_av_output_open(AVFormatContext **output, const char *muxer, const char *path);
/* If @status is no failure, writes the trailer first. Returns the first failure. */
int rv_av_output_close(AVFormatContext **output, int status);

/* Opens @encoder with @options, which are "key=value" separated by spaces, and adds a stream for it. */
int rv_av_add_encoded_stream(AVFormatContext *output, AVCodecContext *encoder, const char *options,
                             AVStream **stream);
/* Encodes @frame, or with NULL what is left, and writes the packets that come out. */
int rv_av_encode(AVFormatContext *output, const AVStream *stream, AVCodecContext *encoder,
                 const AVFrame *frame);

/* TRUE if @status is no failure. */
gboolean rv_av_check_written(int status, GError **error);
