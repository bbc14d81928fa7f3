/* The strokes in one frame, once they have been followed there and have spread. They are the details of
 * "brush" and of "trust". */
#pragma once

#include "rv-result.h"
#include "rv-strokes.h"

typedef struct {
    RvTool tool;
    float amount, radius, softness;
    RvConfinement confinement;
    RvRect box;     /* In the working picture. It may be empty. */
    RvKey identity; /* Of its stroke. */
    const char *cue;
    RvImage *mask;  /* Covers the box, unless that is empty. */
    GArray *points; /* Where the stroke lies in this frame. */
} RvMark;

/* Gives @result an array of @count empty RvMarks as its details, and returns that. */
GArray *rv_marks_add_to(RvResult *result, guint count);
/* NULL if @result is. */
const GArray *rv_marks_of(const RvResult *result);

/* Multiplies the weights of @cue by what the trust strokes among @marks say. */
void rv_marks_weigh(const GArray *marks, const char *cue, RvImage *weight);
/* How much of each pixel the strokes of those tools cover. @cover starts as 0. */
void rv_marks_cover(const GArray *marks, gboolean (*is_counted)(RvTool tool), RvImage *cover);
/* Multiplies the mask of @mark by what the eraser @eraser leaves. */
void rv_mark_erase(const RvMark *mark, const RvMark *eraser);
