#include "rv-canvas.h"

#include "rv-renderer.h"

enum { ZOOMED, POINTED, DRAGGED, DRAW_MARKS, N_SIGNALS };

static const double least_zoom = 0.005, most_zoom = 64;
static guint signals[N_SIGNALS];

struct _RvCanvas {
    GtkGLArea parent;
    RvRenderer *renderer;
    RvLayer *layer, *photo;
    RvColourMap map;
    float opacity;
    double width, height;
    double zoom;              /* 0 fits the picture. */
    graphene_point_t centre;  /* The part of the picture in the middle, in fractions. */
    graphene_point_t grabbed; /* The centre when a pan began. */
    double pinched;           /* The zoom when a pinch began. */
    guint resizing;
gboolean lies_over_photo;
const char *tool; /* Interned. */
    gboolean has_pointer;
    double pointer_x, pointer_y;
};

G_DEFINE_FINAL_TYPE(RvCanvas, rv_canvas, GTK_TYPE_GL_AREA)

double rv_canvas_get_zoom(RvCanvas *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    const double fit =
        MIN(gtk_widget_get_width(widget) / self->width, gtk_widget_get_height(widget) / self->height);
    return self->zoom > 0 ? self->zoom
                          : CLAMP(fit * gtk_widget_get_scale_factor(widget), least_zoom, most_zoom);
}

/* On whole screen pixels, so that 100 % is exact. A picture smaller than the room is centred. */
static float place_along(float room, float length, float centre, float scale)
{
    const float start =
        length <= room ? (room - length) / 2 : rv_clamp(room / 2 - centre * length, room - length, 0);
    return roundf(start * scale) / scale;
}

graphene_rect_t rv_canvas_get_picture_bounds(RvCanvas *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    const float scale = (float)gtk_widget_get_scale_factor(widget);
    const float width = (float)(self->width * rv_canvas_get_zoom(self)) / scale;
    const float height = (float)(self->height * rv_canvas_get_zoom(self)) / scale;
    return (graphene_rect_t){
        {place_along((float)gtk_widget_get_width(widget), width, self->centre.x, scale),
         place_along((float)gtk_widget_get_height(widget), height, self->centre.y, scale)},
        {width, height}};
}

graphene_rect_t rv_canvas_get_bounds_of(RvCanvas *self, RvRegion region)
{
    const graphene_rect_t whole = rv_canvas_get_picture_bounds(self);
    return GRAPHENE_RECT_INIT(whole.origin.x + region.left * whole.size.width, whole.origin.y + region.top * whole.size.height,
                              (region.right - region.left) * whole.size.width, (region.bottom - region.top) * whole.size.height);
}

gboolean rv_canvas_lies_over_photo(RvCanvas *self)
{
    return self->lies_over_photo;
}

void rv_canvas_redraw_marks(RvCanvas *self)
{
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void rv_canvas_set_tool(RvCanvas *self, const char *tool)
{
    self->tool = g_intern_string(tool);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), tool ? "crosshair" : NULL);
    rv_canvas_redraw_marks(self);
}

graphene_point_t rv_canvas_to_picture(RvCanvas *self, double x, double y)
{
    const graphene_rect_t bounds = rv_canvas_get_picture_bounds(self);
    return (graphene_point_t){((float)x - bounds.origin.x) / bounds.size.width,
                              ((float)y - bounds.origin.y) / bounds.size.height};
}

gboolean rv_canvas_get_pointer(RvCanvas *self, graphene_point_t *place)
{
    *place = rv_canvas_to_picture(self, self->pointer_x, self->pointer_y);
    return self->has_pointer;
}

static graphene_point_t visible_centre(RvCanvas *self)
{
    return rv_canvas_to_picture(self, gtk_widget_get_width(GTK_WIDGET(self)) / 2.0,
                                gtk_widget_get_height(GTK_WIDGET(self)) / 2.0);
}

static void announce_zoom(RvCanvas *self)
{
    gtk_gl_area_queue_render(GTK_GL_AREA(self));
    g_signal_emit(self, signals[ZOOMED], 0);
    g_signal_emit(self, signals[POINTED], 0);
}

/* The part of the picture under the pointer, or else in the middle, stays where it is. */
void rv_canvas_set_zoom(RvCanvas *self, double zoom)
{
    const graphene_point_t centre = visible_centre(self);
    graphene_point_t anchor;
    if (!rv_canvas_get_pointer(self, &anchor))
        anchor = centre;
    zoom = CLAMP(zoom, least_zoom, most_zoom);
    graphene_point_interpolate(&anchor, &centre, rv_canvas_get_zoom(self) / zoom, &self->centre);
    self->zoom = zoom;
    announce_zoom(self);
}

void rv_canvas_fit(RvCanvas *self)
{
    self->zoom = 0;
    self->centre = (graphene_point_t){0.5f, 0.5f};
    announce_zoom(self);
}

static void hold(RvCanvas *self, RvLayer **slot, const RvLayer *layer)
{
    rv_layer_replace(slot, layer);
    gtk_gl_area_queue_render(GTK_GL_AREA(self));
}

void rv_canvas_set_layer(RvCanvas *self, const RvLayer *layer, double width, double height, gboolean lies_over_photo) {
self->lies_over_photo = lies_over_photo;
    hold(self, &self->layer, layer);
    if (width == self->width && height == self->height)
        return;
    self->width = width;
    self->height = height;
    announce_zoom(self);
}

const RvLayer *rv_canvas_get_layer(RvCanvas *self)
{
    return self->layer;
}

void rv_canvas_set_photo(RvCanvas *self, const RvLayer *photo)
{
    hold(self, &self->photo, photo);
}

void rv_canvas_set_look(RvCanvas *self, RvColourMap map, float opacity)
{
    self->map = map;
    self->opacity = opacity;
    gtk_gl_area_queue_render(GTK_GL_AREA(self));
}

static gboolean render(GtkGLArea *area, GdkGLContext *context G_GNUC_UNUSED)
{
    RvCanvas *self = RV_CANVAS(area);
    const int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
    graphene_rect_t bounds = rv_canvas_get_picture_bounds(self);
    graphene_rect_scale(&bounds, (float)scale, (float)scale, &bounds);
    const RvView view = {
        .width = gtk_widget_get_width(GTK_WIDGET(self)) * scale,
        .height = gtk_widget_get_height(GTK_WIDGET(self)) * scale,
        .picture = {bounds.origin.x, bounds.origin.y, bounds.size.width, bounds.size.height},
        .map = self->map,
        .opacity = self->opacity,
        .background = {0.14f, 0.14f, 0.14f},
    };
    rv_renderer_draw(self->renderer, self->layer, self->photo, &view);
    return TRUE;
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    GTK_WIDGET_CLASS(rv_canvas_parent_class)->snapshot(widget, snapshot);
    cairo_t *cairo = gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)));
    g_signal_emit(widget, signals[DRAW_MARKS], 0, cairo);
    cairo_destroy(cairo);
}

static void announce_size(gpointer data)
{
    RvCanvas *self = data;
    self->resizing = 0;
    g_signal_emit(self, signals[ZOOMED], 0);
}

/* GTK calls this while it draws, when listeners may not change the layout. */
static void resize(GtkGLArea *area, int width G_GNUC_UNUSED, int height G_GNUC_UNUSED)
{
    RvCanvas *self = RV_CANVAS(area);
    if (!self->resizing)
        self->resizing = g_idle_add_once(announce_size, self);
}

static void realize(GtkWidget *widget)
{
    GtkGLArea *area = GTK_GL_AREA(widget);
    GTK_WIDGET_CLASS(rv_canvas_parent_class)->realize(widget);
    if (gtk_gl_area_get_error(area))
        return;
    g_autoptr(GError) error = NULL;
    gtk_gl_area_make_current(area);
    RV_CANVAS(widget)->renderer = rv_renderer_new(&error);
    gtk_gl_area_set_error(area, error);
}

static void unrealize(GtkWidget *widget)
{
    RvCanvas *self = RV_CANVAS(widget);
    g_clear_handle_id(&self->resizing, g_source_remove);
    if (self->renderer)
        gtk_gl_area_make_current(GTK_GL_AREA(self));
    g_clear_pointer(&self->renderer, rv_renderer_free);
    GTK_WIDGET_CLASS(rv_canvas_parent_class)->unrealize(widget);
}

static void move_pointer(RvCanvas *self, double x, double y)
{
    self->has_pointer = TRUE;
    self->pointer_x = x;
    self->pointer_y = y;
    g_signal_emit(self, signals[POINTED], 0);
}

static void lose_pointer(RvCanvas *self)
{
    self->has_pointer = FALSE;
    g_signal_emit(self, signals[POINTED], 0);
}

static gboolean scroll(RvCanvas *self, double dx G_GNUC_UNUSED, double dy,
                       GtkEventControllerScroll *controller)
{
    const double notches =
        gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL ? dy : dy / 25;
    rv_canvas_set_zoom(self, rv_canvas_get_zoom(self) * pow(1.25, -notches));
    return TRUE;
}

static void begin_gesture(RvCanvas *self)
{
    self->grabbed = visible_centre(self);
    self->pinched = rv_canvas_get_zoom(self);
}

/* Returns whether the drag is a tool's. */
static gboolean use_tool(RvCanvas *self, GtkGestureDrag *gesture, RvDragPhase phase, double dx, double dy)
{
    if (!self->tool || !self->lies_over_photo || gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) != GDK_BUTTON_PRIMARY)
        return FALSE;
    double x, y;
    gtk_gesture_drag_get_start_point(gesture, &x, &y);
    const RvDrag drag = {self->tool, phase, rv_canvas_to_picture(self, x, y), rv_canvas_to_picture(self, x + dx, y + dy),
                         gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture))};
    g_signal_emit(self, signals[DRAGGED], 0, &drag);
    return TRUE;
}

static void begin_drag(RvCanvas *self, double x G_GNUC_UNUSED, double y G_GNUC_UNUSED, GtkGestureDrag *gesture)
{
    gtk_widget_grab_focus(GTK_WIDGET(self));
    begin_gesture(self);
    use_tool(self, gesture, RV_DRAG_BEGIN, 0, 0);
}

static void end_drag(RvCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
    use_tool(self, gesture, RV_DRAG_END, dx, dy);
}

static void pan(RvCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
    if (use_tool(self, gesture, RV_DRAG_MOVE, dx, dy))
        return;
    const graphene_size_t size = rv_canvas_get_picture_bounds(self).size;
    self->centre = (graphene_point_t){self->grabbed.x - (float)dx / size.width,
                                      self->grabbed.y - (float)dy / size.height};
    gtk_gl_area_queue_render(GTK_GL_AREA(self));
}

static void pinch(RvCanvas *self, double scale)
{
    rv_canvas_set_zoom(self, self->pinched * scale);
}

static void finalize(GObject *object)
{
    rv_layer_unref(RV_CANVAS(object)->layer);
    rv_layer_unref(RV_CANVAS(object)->photo);
    G_OBJECT_CLASS(rv_canvas_parent_class)->finalize(object);
}

static void rv_canvas_class_init(RvCanvasClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_WIDGET_CLASS(class)->realize = realize;
    GTK_WIDGET_CLASS(class)->unrealize = unrealize;
    GTK_WIDGET_CLASS(class)->snapshot = snapshot;
GTK_GL_AREA_CLASS(class)->render = render;
    GTK_GL_AREA_CLASS(class)->resize = resize;
    signals[ZOOMED] =
        g_signal_new("zoomed", RV_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    signals[DRAGGED] = g_signal_new("dragged", RV_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
signals[DRAW_MARKS] = g_signal_new("draw-marks", RV_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
signals[POINTED] =
        g_signal_new("pointed", RV_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void add_controller(RvCanvas *self, gpointer controller, const char *first_signal, GCallback first,
                           const char *second_signal, GCallback second)
{
    g_signal_connect_swapped(controller, first_signal, first, self);
    if (second)
        g_signal_connect_swapped(controller, second_signal, second, self);
    gtk_widget_add_controller(GTK_WIDGET(self), controller);
}

static void rv_canvas_init(RvCanvas *self)
{
    self->width = self->height = self->opacity = 1;
    self->centre = (graphene_point_t){0.5f, 0.5f};
    gtk_gl_area_set_auto_render(GTK_GL_AREA(self), FALSE);
    GtkGesture *drag = gtk_gesture_drag_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
    gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(end_drag), self);
add_controller(self, drag, "drag-begin", G_CALLBACK(begin_drag), "drag-update", G_CALLBACK(pan));
    add_controller(self, gtk_gesture_zoom_new(), "begin", G_CALLBACK(begin_gesture), "scale-changed",
                   G_CALLBACK(pinch));
    add_controller(self, gtk_event_controller_motion_new(), "motion", G_CALLBACK(move_pointer), "leave",
                   G_CALLBACK(lose_pointer));
    add_controller(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL), "scroll",
                   G_CALLBACK(scroll), NULL, NULL);
}
