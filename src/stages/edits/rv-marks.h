/* Strokes once they have spread over the picture: the details of "brush", which the fusion applies. */
#pragma once

#include "rv-resample.h"
#include "rv-result.h"
#include "rv-strokes.h"

typedef struct {
    RvTool tool;
    const char *cue;
    float amount;
    RvRect box;
    RvImage *mask; /* Covers the box. */
} RvMark;

/* Gives @brush an array of @count empty RvMarks as its details, and returns that. */
GArray *rv_marks_add_to(RvResult *brush, guint count);
/* NULL if @brush is. */
const GArray *rv_marks_of(const RvResult *brush);

/* Multiplies the weights of @cue by what the trust strokes among @marks say. */
void rv_marks_weigh(const GArray *marks, const char *cue, RvImage *weight);

/* Applies the depth strokes in order. */
void rv_marks_paint(const GArray *marks, RvImage *nearness);

/* The same on a map of the whole picture, of any size. The marks were made at the size of @working, which
 * covers @region. */
void rv_marks_paint_enlarged(const GArray *marks, const RvImage *working, RvRegion region, RvImage *nearness);

/* How much of each pixel the depth strokes cover, or with @of_trust the others. @cover starts as 0. */
void rv_marks_cover(const GArray *marks, gboolean of_trust, RvImage *cover);
