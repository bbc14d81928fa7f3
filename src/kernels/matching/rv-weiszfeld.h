/* The weighted geometric median of patches (Jeong et al., eq. 2, 4 and 5). */
#pragma once

#include <glib.h>

/* @samples holds @count patches of @length values, and @known has 1 beside each value that may vote and 0
 * beside the rest. @median receives the patch, with NaN where nothing voted. @pulls receives each patch's
 * share in the last iteration. */
void rv_weiszfeld(const float *samples, const float *known, const float *weights, int count, int length,
                  int iterations, float *median, float *pulls);
