/* Taking what is hidden from other frames, which show it. */
#pragma once

#include "rv-plate.h"

/* A frame, as far as others need it for that. */
typedef struct {
    const RvPicture *picture; /* In any format, at the plate's size. */
    const RvImage *cover;     /* From rv_find_cover(). */
    const RvImage *luminance; /* Small. */
    int frames_later;         /* Than the plate's own frame. */
} RvGlimpse;

/* A coarse map of the nearest thing within a few pixels, past which its soft outline does not reach. */
RvImage *rv_find_cover(const RvImage *nearness);

/* Each tile of the plate follows its own background into @others, so parallax does no harm. The first that
 * shows a cell clear of the foreground gives its colour, with the exposure matched. @luminance is this
 * frame's. */
void rv_plate_borrow(RvPlateWork *work, const RvImage *luminance, const RvGlimpse *others, int count);
