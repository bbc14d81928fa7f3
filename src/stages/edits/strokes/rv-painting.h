/* Applying the depth strokes to a map at full size. */
#pragma once

#include "rv-marks.h"

typedef struct {
    const RvResult *brush;   /* The stage's result. */
    const RvResult *objects; /* That of "shaping", or NULL. */
    const RvPicture *picture;
    float sigma_colour; /* As for rv_upsample(). */
    float pixel_aspect;
} RvPainting;

/* In their order. @nearness has the size of the picture. */
void rv_paint_strokes(const RvPainting *painting, RvImage *nearness);
