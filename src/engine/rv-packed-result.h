/* Results as they lie on disk. */
#pragma once

#include "rv-result.h"

GBytes *rv_result_pack(const RvResult *result);
/* NULL if @packed is not one. */
RvResult *rv_result_unpack(GBytes *packed, const RvDetailsType *type);

/* A copy without the bits that nobody can see, which packs into a sixth of the room. Nearness keeps 8192
 * levels, and anything else its first 8 bits. */
RvImage *rv_image_coarsen(const RvImage *image, RvKind kind);
