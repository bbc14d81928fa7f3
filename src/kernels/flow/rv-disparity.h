/* Matching the two eyes of a stereo photo. */
#pragma once

#include "rv-image.h"

/* How many pixels further right each pixel of the luminance @from lies in @to. It is NaN unless the match is
 * sure: the picture has texture there, the match back agrees, and it is level but for the cameras' own tilt.
 */
RvImage *rv_match_eyes(const RvImage *from, const RvImage *to);
