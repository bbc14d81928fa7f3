/* Fitting a stereo picture into a television's frame. A set stretches each half of the frame over its screen,
 * so each view gets bars of its own. */
#pragma once

#include "rv-video-format.h"

/* @picture is opaque and in any format, and where its chroma is halved its views are even. */
RvPicture *rv_letterbox(const RvPicture *picture, const RvVideoLayout *layout, const RvScreenFrame *screen);
