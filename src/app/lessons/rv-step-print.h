/* One step of a lesson on paper. A viewer that is never on screen shows it, so the paper has all that the
 * window would. */
#pragma once

#include "rv-lesson.h"
#include "rv-work.h"

#include <cairo.h>

typedef struct {
    const RvLessonStep *step;
    const RvWork *work;
    guint number;
    gboolean has_answer; /* Without it, a step that asks has its picture and lines to write on. */
    double width;
} RvStepPrint;

/* Draws below the origin, and sets @height. It is for a job's thread, and waits while the main thread draws.
 */
gboolean rv_step_print(const RvStepPrint *print, cairo_t *cairo, double *height, GError **error);
