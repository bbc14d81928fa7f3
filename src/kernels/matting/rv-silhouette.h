/* Measures of a mask, whose inside is where it is above a level. The border of its image is no outline. */
#pragma once

#include "rv-resample.h"

/* The pixels above @level, and @margin more on each side. It has no width if there are none. */
RvRect rv_silhouette_bounds(const RvImage *mask, float level, int margin);
/* Intersection over union, or 1 if both are empty. */
float rv_silhouette_overlap(const RvImage *a, const RvImage *b, float level);
/* The pixels above @level. */
gsize rv_silhouette_area(const RvImage *mask, float level);
/* Turns over each island and each hole of at most @largest pixels in which @logits stay within @faint of 0.
 */
void rv_silhouette_tidy(RvImage *logits, int largest, float faint);
/* Pixels to the outline, to within a twelfth: positive inside, and negative outside. */
RvImage *rv_silhouette_distance(const RvImage *mask, float level);
/* The height of a cushion with the outline of @alpha, from 0 to 1. Each part has a round section, and is as
 * thick as it is wide. */
RvImage *rv_silhouette_inflate(const RvImage *alpha);
