/* The connected parts of a mask. */
#pragma once

#include "rv-resample.h"

typedef struct {
    RvRect box;
    int area;
    int outline; /* In sides of pixels. Unless it has dents or holes, that is the outline of its box. */
    float peak;  /* Its highest value. */
    float mean;
    float around; /* The mean along its outline of the lowest value within two pixels outside. */
} RvBlob;

/* The RvBlobs where @values is above @level. Pixels that touch at a corner belong together. @numbers has a
 * place for each pixel, starts as 0, and receives the number of its blob, counted from 1. */
GArray *rv_find_blobs(const RvImage *values, float level, int *numbers);

/* The smallest box round both. */
RvRect rv_rect_join(RvRect a, RvRect b);

/* With @margin more on each side, as far as @size reaches. */
RvRect rv_rect_grow(RvRect rect, int margin, const RvImage *size);

/* Appends @place to an array of RvRects, joined with those that it touches or has beside it. */
void rv_add_place(GArray *places, RvRect place);
