/* Maps in the formats of photos, with their values as they are stored. */
#pragma once

#include "rv-error.h"
#include "rv-image.h"

/* Bytes and shorts are brought to 0…1, and @white receives what they were divided by. With @upright the
 * file's own orientation is applied. Fails on a picture that is plainly coloured. */
RvImage *rv_vips_decode_map(GBytes *file, gboolean upright, float *white, GError **error);
