/* Putting the objects into a depth map at full size. */
#pragma once

#include "rv-instances.h"

typedef struct {
    const RvResult *shaping; /* The stage's result. */
    const RvImage *mattes;   /* These two are the layers of "matting". */
    const RvPicture *small;
    const RvPicture *picture;
    RvRegion inside; /* Between the bars. */
} RvScenery;

/* In their order: takes the depth on each side up to the outline, and gives the object its shape. @nearness
 * has the size of the picture. */
void rv_composite_objects(const RvScenery *scenery, RvImage *nearness);
