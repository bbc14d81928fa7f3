/* The commonest frames, 8-bit Y′CbCr at the size that they are shown in, for which zimg is eight times as
 * quick as FFmpeg's scaler. */
#pragma once

#include "rv-picture.h"

#include <libavutil/frame.h>

/* Its matrix must be known. */
gboolean rv_frame_is_plain(const AVFrame *frame);
RvPicture *rv_picture_of_plain_frame(const AVFrame *frame);
