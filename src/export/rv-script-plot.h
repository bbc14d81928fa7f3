/* Drawing the depth script, for the timeline and for a report. */
#pragma once

#include "rv-depth-script.h"

#include <cairo.h>

typedef struct {
    const RvParallax *frames; /* By frame. */
    double first, span;       /* The frames from the left edge to the right. */
    RvComfort limits;
    double width, height;
} RvScriptPlot;

/* Where a parallax lies, counted from the top. In front of the screen is up. */
double rv_script_plot_y(const RvScriptPlot *plot, float parallax);
/* A band from the farthest to the nearest, red where there is trouble, and the subject's line. The screen and
 * the limits are in the present colour. */
void rv_script_plot_draw(const RvScriptPlot *plot, cairo_t *cairo);
