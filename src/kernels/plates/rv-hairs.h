/* Hairs and whiskers that stand off an outline, before a plain background. */
#pragma once

#include "rv-picture.h"

typedef enum {
    RV_NO_LINE,
    RV_HAIR,
    RV_PASSING_LINE, /* The background's own: it goes on past the longest hair. */
    RV_LOOSE_LINE,   /* It does not come near an outline. */
} RvLineKind;

/* An RvLineKind for each pixel of the interleaved @picture. @distances are those of the
 * background's pixels from the nearest outline, up to @longest, and 0 elsewhere. A hair starts within @root
 * of the outline. */
guint8 *rv_find_hairs(const RvPicture *picture, const RvImage *distances, float root, float longest);
