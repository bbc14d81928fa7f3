/* Where frames lie across the lanes of the timeline. They share one adjustment, whose page is the frames that
 * are shown. */
#pragma once

#include <gtk/gtk.h>

typedef struct {
    GtkAdjustment *view;
    GtkWidget *lane;
} RvTimeAxis;

/* The wheel over @lane then zooms, or with Shift scrolls, and the lane is drawn again when the view changes.
 */
RvTimeAxis rv_time_axis_new(GtkAdjustment *view, gpointer lane);

/* Of the frame's left side. Its middle is half a frame on. */
double rv_time_axis_x(RvTimeAxis axis, double frame);
/* Always one of the video's. */
int rv_time_axis_frame(RvTimeAxis axis, double x);
/* Whether the pointer at @x can take hold of what is drawn at @frame. */
gboolean rv_time_axis_is_near(RvTimeAxis axis, double x, double frame);
/* Adds the frames from @first to @last to the path, as a band of at least a pixel. */
void rv_time_axis_trace(RvTimeAxis axis, cairo_t *cairo, int first, int last, double top, double height);
/* Draws a key there, as a diamond. */
void rv_time_axis_draw_key(RvTimeAxis axis, cairo_t *cairo, int frame, double middle);

/* Keeps @frame where it is. A @factor above 1 shows fewer frames. */
void rv_time_view_zoom(GtkAdjustment *view, double factor, double frame);

/* Calls @dragged with @lane, the pointer's place, and whether the drag has just begun. */
typedef void (*RvLaneDragFunc)(gpointer lane, double x, double y, gboolean begins);
void rv_lane_follow_drags(gpointer lane, RvLaneDragFunc dragged);
