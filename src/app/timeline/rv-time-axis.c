#include "rv-time-axis.h"

#include "rv-paint.h"

enum { FEWEST_FRAMES = 12, GRAB_RADIUS = 6, KEY_RADIUS = 6 };

static double frame_width(RvTimeAxis axis)
{
    return MAX(gtk_widget_get_width(axis.lane), 1) / gtk_adjustment_get_page_size(axis.view);
}

double rv_time_axis_x(RvTimeAxis axis, double frame)
{
    return (frame - gtk_adjustment_get_value(axis.view)) * frame_width(axis);
}

int rv_time_axis_frame(RvTimeAxis axis, double x)
{
    const double frame = gtk_adjustment_get_value(axis.view) + x / frame_width(axis);
    return (int)CLAMP(frame, 0, gtk_adjustment_get_upper(axis.view) - 1);
}

gboolean rv_time_axis_is_near(RvTimeAxis axis, double x, double frame)
{
    return fabs(rv_time_axis_x(axis, frame) - x) <= GRAB_RADIUS;
}

/* Cairo's coordinates overflow in a long video that is zoomed in on. */
static double clip(RvTimeAxis axis, double x)
{
    return CLAMP(x, -2 * KEY_RADIUS, gtk_widget_get_width(axis.lane) + 2 * KEY_RADIUS);
}

void rv_time_axis_trace(RvTimeAxis axis, cairo_t *cairo, int first, int last, double top, double height)
{
    const double left = floor(clip(axis, rv_time_axis_x(axis, first)));
    const double right = ceil(clip(axis, rv_time_axis_x(axis, last + 1)));
    if (last >= first)
        cairo_rectangle(cairo, left, top, MAX(right - left, 1), height);
}

void rv_time_axis_draw_key(RvTimeAxis axis, cairo_t *cairo, int frame, double middle)
{
    const double x = clip(axis, rv_time_axis_x(axis, frame + 0.5));
    for (int corner = 0; corner <= 4; corner++)
        cairo_line_to(cairo, x + KEY_RADIUS * cos(corner * G_PI_2),
                      middle + KEY_RADIUS * sin(corner * G_PI_2));
    rv_paint_use_colour(cairo, (const guint8[]){248, 228, 92}, 1);
    cairo_fill_preserve(cairo);
    rv_paint_use_ink(cairo, axis.lane, 0.9);
    cairo_set_line_width(cairo, 1);
    cairo_stroke(cairo);
}

void rv_time_view_zoom(GtkAdjustment *view, double factor, double frame)
{
    const double frames = gtk_adjustment_get_upper(view), before = gtk_adjustment_get_page_size(view);
    const double span = MIN(MAX(before / factor, FEWEST_FRAMES), frames);
    const double first = frame - (frame - gtk_adjustment_get_value(view)) * span / before;
    gtk_adjustment_configure(view, CLAMP(first, 0, frames - span), 0, frames, span / 10, span, span);
}

static void note_pointer(GtkEventController *motion G_GNUC_UNUSED, double x, double y G_GNUC_UNUSED,
                         gpointer lane)
{
    g_object_set_data(lane, "pointer", GINT_TO_POINTER((int)x));
}

static gboolean scroll(GtkEventController *wheel, double across, double down, gpointer view)
{
    const RvTimeAxis axis = {view, gtk_event_controller_get_widget(wheel)};
    const int x = GPOINTER_TO_INT(g_object_get_data(G_OBJECT(axis.lane), "pointer"));
    if (gtk_event_controller_get_current_event_state(wheel) & GDK_SHIFT_MASK)
        across += down;
    else
        rv_time_view_zoom(view, pow(1.4, -down), gtk_adjustment_get_value(view) + x / frame_width(axis));
    gtk_adjustment_set_value(view, gtk_adjustment_get_value(view) +
                                       across * gtk_adjustment_get_step_increment(view));
    return TRUE;
}

RvTimeAxis rv_time_axis_new(GtkAdjustment *view, gpointer lane)
{
    GtkEventController *motion = gtk_event_controller_motion_new();
    GtkEventController *wheel = gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
    g_signal_connect(motion, "motion", G_CALLBACK(note_pointer), lane);
    g_signal_connect(motion, "enter", G_CALLBACK(note_pointer), lane);
    g_signal_connect_object(wheel, "scroll", G_CALLBACK(scroll), view, 0);
    gtk_widget_add_controller(lane, motion);
    gtk_widget_add_controller(lane, wheel);
    rv_follow(view, "changed", gtk_widget_queue_draw, lane);
    rv_follow(view, "value-changed", gtk_widget_queue_draw, lane);
    return (RvTimeAxis){view, lane};
}

static void begin_drag(GtkEventController *drag, double x, double y, gpointer dragged)
{
    (*(const RvLaneDragFunc *)dragged)(gtk_event_controller_get_widget(drag), x, y, TRUE);
}

static void update_drag(GtkEventController *drag, double across, double down, gpointer dragged)
{
    double x, y;
    gtk_gesture_drag_get_start_point(GTK_GESTURE_DRAG(drag), &x, &y);
    if (across != 0)
        (*(const RvLaneDragFunc *)dragged)(gtk_event_controller_get_widget(drag), x + across, y + down,
                                           FALSE);
}

void rv_lane_follow_drags(gpointer lane, RvLaneDragFunc dragged)
{
    GtkGesture *drag = gtk_gesture_drag_new();
    gpointer held = g_memdup2(&dragged, sizeof dragged);
    g_object_set_data_full(G_OBJECT(drag), "dragged", held, g_free);
    g_signal_connect(drag, "drag-begin", G_CALLBACK(begin_drag), held);
    g_signal_connect(drag, "drag-update", G_CALLBACK(update_drag), held);
    gtk_widget_add_controller(lane, GTK_EVENT_CONTROLLER(drag));
}
