/* Finding a logo in a video: a small thing near a border, whose edges stay while the scene around it changes.
 */
#pragma once

#include "rv-patch.h"

/* From @count colour frames of one size, taken all through the video. Appends an RvPatch for each logo to
 * @logos. Its six channels are the gradients of its red, green and blue, which are 0 away from its edges. */
void rv_learn_logos(const RvImage *const *frames, int count, GArray *logos);

/* If @colour shows @logo, sets @mask to 1 on it, and adds its RvRect to @places. */
void rv_find_logo(const RvPatch *logo, const RvImage *colour, RvImage *mask, GArray *places);
