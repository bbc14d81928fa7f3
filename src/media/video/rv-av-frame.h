/* Between FFmpeg's frames and pictures. Planes of Y′CbCr pass either way by reference. */
#pragma once

#include "rv-picture.h"

#include <libavformat/avformat.h>

/* The format that holds @frame's samples without loss: planes for Y′CbCr, and else RGB. */
const RvSampleFormat *rv_frame_sample_format(const AVFrame *frame, const RvMastering *mastering);
/* From @stream, and from its first frame, which may be NULL. */
RvMastering rv_find_mastering(const AVStream *stream, const AVFrame *first);
/* Tags a stream that is being written with it. */
void rv_stream_tag_mastering(AVStream *stream, const RvMastering *mastering);

/* The pixel format of a frame that holds the same bytes as a picture of @format, without planes of alpha. */
enum AVPixelFormat rv_pixel_format_of(const RvSampleFormat *format);

AVFrame *rv_av_frame_new(enum AVPixelFormat format, int width, int height);
/* As a GDestroyNotify. */
void rv_av_frame_free(gpointer frame);
/* @frame has the pixel format of @format. Its alpha is kept only if @keeps_alpha. */
RvPicture *rv_picture_of_av_frame(const AVFrame *frame, const RvSampleFormat *format, gboolean keeps_alpha);
/* For a picture of whole numbers, which it references. */
AVFrame *rv_av_frame_of_picture(const RvPicture *picture);

/* Planar RGB of 10, 12 or 16 bits, and a copy of @picture in it. */
enum AVPixelFormat rv_planar_rgb_format(int bits);
AVFrame *rv_planar_rgb_frame(const RvPicture *picture, int bits);
