/* Plain image filters. Outside an image its border repeats. */
#pragma once

#include "rv-image.h"

/* Of every channel, cut off at three deviations. */
RvImage *rv_gaussian(const RvImage *image, float sigma);

/* Two channels, d/dx and d/dy of one channel: Sobel's operator divided by 8, so that it is a slope. */
RvImage *rv_gradient(const RvImage *image, int channel);

/* The length of the vectors in the first two channels. */
RvImage *rv_magnitude(const RvImage *vectors);

/* One channel from three. */
RvImage *rv_luminance(const RvImage *colour);

/* A copy with @margin more pixels on each side, and on the right @extra more still. */
RvImage *rv_pad(const RvImage *image, int margin, int extra);
