#include "rv-canvas-input.h"

typedef struct {
    RvCanvas *canvas;
    graphene_point_t start; /* Of a drag, in the picture. */
    double dx, dy;          /* How much of a drag has been acted on. */
    double pinched;         /* The zoom when a pinch began. */
    gboolean key_is_down;   /* Return has begun a drag. */
} Input;

static void move(Input *input, double x, double y)
{
    const graphene_point_t place = rv_canvas_to_picture(input->canvas, x, y);
    rv_canvas_set_pointer(input->canvas, &place, FALSE);
}

static void leave(Input *input)
{
    rv_canvas_set_pointer(input->canvas, NULL, FALSE);
}

static gboolean scroll(Input *input, double dx G_GNUC_UNUSED, double dy, GtkEventControllerScroll *controller)
{
    const double notches =
        gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL ? dy : dy / 25;
    rv_canvas_set_zoom(input->canvas, rv_canvas_get_zoom(input->canvas) * pow(1.25, -notches));
    return TRUE;
}

static void continue_drag(Input *input, GtkGestureDrag *gesture, RvDragPhase phase, double dx, double dy)
{
    const graphene_size_t size = rv_canvas_get_picture_bounds(input->canvas).size;
    const graphene_point_t place = {input->start.x + (float)dx / size.width,
                                    input->start.y + (float)dy / size.height};
    const gboolean is_primary =
        gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) == GDK_BUTTON_PRIMARY;
    const GdkModifierType modifiers =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture));
    if (!is_primary ||
        !rv_canvas_use_tool(
            input->canvas,
            (RvDrag){.phase = phase, .start = input->start, .place = place, .modifiers = modifiers})) {
        rv_canvas_push(input->canvas, dx - input->dx, dy - input->dy);
        double x, y;
        if (gtk_gesture_drag_get_start_point(gesture, &x, &y))
            move(input, x + dx, y + dy);
    }
    input->dx = dx;
    input->dy = dy;
}

static void begin_drag(Input *input, double x, double y, GtkGestureDrag *gesture)
{
    gtk_widget_grab_focus(GTK_WIDGET(input->canvas));
    *input = (Input){input->canvas, rv_canvas_to_picture(input->canvas, x, y)};
    continue_drag(input, gesture, RV_DRAG_BEGIN, 0, 0);
}

/* GTK passes on one motion for each frame, and keeps the others in its history. */
static void replay_history(Input *input, double dx, double dy, GtkGestureDrag *gesture)
{
    GdkEvent *event = gtk_event_controller_get_current_event(GTK_EVENT_CONTROLLER(gesture));
    double x, y;
    if (!event || gdk_event_get_event_type(event) != GDK_MOTION_NOTIFY ||
        !gdk_event_get_position(event, &x, &y))
        return;
    guint count = 0;
    g_autofree GdkTimeCoord *history = gdk_event_get_history(event, &count);
    for (guint i = 0; i < count; i++)
        if ((history[i].flags & GDK_AXIS_FLAG_X) && (history[i].flags & GDK_AXIS_FLAG_Y))
            continue_drag(input, gesture, RV_DRAG_MOVE, dx + history[i].axes[GDK_AXIS_X] - x,
                          dy + history[i].axes[GDK_AXIS_Y] - y);
}

static void update_drag(Input *input, double dx, double dy, GtkGestureDrag *gesture)
{
    replay_history(input, dx, dy, gesture);
    continue_drag(input, gesture, RV_DRAG_MOVE, dx, dy);
}

static void end_drag(Input *input, double dx, double dy, GtkGestureDrag *gesture)
{
    continue_drag(input, gesture, RV_DRAG_END, dx, dy);
}

static void begin_pinch(Input *input)
{
    input->pinched = rv_canvas_get_zoom(input->canvas);
}

static void pinch(Input *input, double scale)
{
    rv_canvas_set_zoom(input->canvas, input->pinched * scale);
}

/* Arrows move a pointer, finely with Shift, and with Control they pan. Return presses, and then releases. */
static gboolean press_key(Input *input, guint key, guint code G_GNUC_UNUSED, GdkModifierType modifiers)
{
    const int across = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    const int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    if ((modifiers & GDK_ALT_MASK) || (!across && !down && key != GDK_KEY_Return))
        return FALSE;
    if ((modifiers & GDK_CONTROL_MASK) || rv_canvas_get_arrangement(input->canvas)->relief > 0) {
        rv_canvas_push(input->canvas, -30 * across, -30 * down);
        return TRUE;
    }
    graphene_point_t place;
    if (!rv_canvas_get_pointer(input->canvas, &place))
        place = rv_canvas_get_centre(input->canvas);
    const graphene_size_t size = rv_canvas_get_picture_bounds(input->canvas).size;
    const float step = modifiers & GDK_SHIFT_MASK ? 1 : 10;
    place = (graphene_point_t){rv_clamp(place.x + step * (float)across / size.width, 0, 0.9999f),
                               rv_clamp(place.y + step * (float)down / size.height, 0, 0.9999f)};
    rv_canvas_set_pointer(input->canvas, &place, TRUE);
    if (key == GDK_KEY_Return && !input->key_is_down)
        input->start = place;
    if (key == GDK_KEY_Return || input->key_is_down) {
        RvDragPhase phase = RV_DRAG_BEGIN;
        if (key != GDK_KEY_Return)
            phase = RV_DRAG_MOVE;
        else if (input->key_is_down)
            phase = RV_DRAG_END;
        input->key_is_down =
            rv_canvas_use_tool(input->canvas,
                               (RvDrag){.phase = phase, .start = input->start, .place = place}) &&
            phase != RV_DRAG_END;
    }
    return TRUE;
}

/* The signals and their functions are NULL-terminated pairs. */
static void add_controller(Input *input, gpointer controller, ...)
{
    va_list pairs;
    va_start(pairs, controller);
    for (const char *signal; (signal = va_arg(pairs, const char *));)
        g_signal_connect_swapped(controller, signal, va_arg(pairs, GCallback), input);
    va_end(pairs);
    gtk_widget_add_controller(GTK_WIDGET(input->canvas), controller);
}

void rv_canvas_input_attach(RvCanvas *canvas)
{
    Input *input = g_memdup2(&(Input){canvas}, sizeof(Input));
    g_object_set_data_full(G_OBJECT(canvas), "input", input, g_free);
    gtk_widget_set_focusable(GTK_WIDGET(canvas), TRUE);
    GtkGesture *drag = gtk_gesture_drag_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
    add_controller(input, drag, "drag-begin", G_CALLBACK(begin_drag), "drag-update", G_CALLBACK(update_drag),
                   "drag-end", G_CALLBACK(end_drag), NULL);
    add_controller(input, gtk_gesture_zoom_new(), "begin", G_CALLBACK(begin_pinch), "scale-changed",
                   G_CALLBACK(pinch), NULL);
    add_controller(input, gtk_event_controller_motion_new(), "motion", G_CALLBACK(move), "leave",
                   G_CALLBACK(leave), NULL);
    add_controller(input, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL), "scroll",
                   G_CALLBACK(scroll), NULL);
    add_controller(input, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(press_key), NULL);
}
