/* Writing DPX, through FFmpeg. */
#pragma once

#include "rv-error.h"
#include "rv-picture.h"

/* @picture holds whole numbers over their full range. It keeps its bits if they are 8, 10, 12 or 16. */
GBytes *rv_dpx_encode(const RvPicture *picture, GError **error);
