/* Li's noise suppression (eq. 28, 29) and similarity variance (eq. 31, 32). */
#pragma once

#include "rv-image.h"

typedef struct {
    const RvImage *nearness, *posterior;
    RvImage *suppressed; /* These two are made. */
    RvImage *variance;   /* SV, in levels². */
} RvSuppressedCue;

/* Both equations weigh a neighbour by the same similarity, so one pass of weights serves all @cues.
 * Neighbours outside the picture do not count. @sigma_space is in pixels; @sigma_luminance is in the unit
 * of @luminance. */
void rv_suppress(const RvImage *luminance, int radius, float sigma_space, float sigma_luminance,
                 RvSuppressedCue *cues, int n_cues);
