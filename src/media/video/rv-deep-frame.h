/* FFmpeg's frames with more than 8 bits or other colours than sRGB's, to pictures and back without loss. */
#pragma once

#include "rv-picture.h"

#include <libavformat/avformat.h>

/* What @frame's samples are kept as: rv_srgb8 if that loses nothing. With @as_rgb its Y′CbCr is not kept. */
const RvSampleFormat *rv_frame_sample_format(const AVFrame *frame, const RvMastering *mastering,
                                             gboolean as_rgb);
/* From @stream, and from its first frame, which may be NULL. */
RvMastering rv_find_mastering(const AVStream *stream, const AVFrame *first);
/* Tags a stream that is being written with it. */
void rv_stream_tag_mastering(AVStream *stream, const RvMastering *mastering);

/* The pixel format that a frame must have to become a picture of @format. */
enum AVPixelFormat rv_pixel_format_to_read(const RvSampleFormat *format);
/* Its alpha is kept only if @keeps_alpha. */
RvPicture *rv_picture_of_deep_frame(const AVFrame *frame, const RvSampleFormat *format, gboolean keeps_alpha);

/* @pixel_format is planar RGB or Y′CbCr of 9 to 16 bits. The last is by @matrix. */
AVFrame *rv_deep_frame_of_picture(const RvPicture *picture, enum AVPixelFormat pixel_format,
                                  enum AVColorSpace matrix, gboolean is_full_range);

/* Planar, in the machine's byte order. @chroma_shift is NULL for RGB. */
enum AVPixelFormat rv_planar_pixel_format(int bits, const int *chroma_shift);
