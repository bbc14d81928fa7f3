#include "rv-canvas.h"

#include "rv-device-pixels.h"
#include "rv-output-details.h"
#include "rv-paint.h"
#include "rv-renderer.h"

enum { ZOOMED, POINTED, DRAGGED, DRAW_PANE, DRAW_MARKS, N_SIGNALS };

static const double least_zoom = 0.005, most_zoom = 128;
static guint signals[N_SIGNALS];

struct _RvCanvas {
    GtkGLArea parent;
    RvRenderer *renderer;
    gboolean has_gpu;
    RvArrangement shown;
    RvLayer *photo;
    float opacity, viewpoint;
    double zoom;             /* 0 fits the picture. */
    graphene_point_t centre; /* The part of the picture in the middle, in fractions. */
    RvOrbit orbit;
    guint resizing;
    RvCanvasTool tool;
    gboolean has_pointer, points_by_keys;
    graphene_point_t pointer;
};

G_DEFINE_FINAL_TYPE(RvCanvas, rv_canvas, GTK_TYPE_GL_AREA)

/* Two panes stand one above the other where that makes them clearly larger. */
static gboolean is_stacked(RvCanvas *self)
{
    if (self->shown.count != 2 || self->shown.columns != 2)
        return FALSE;
    const double across = gtk_widget_get_width(GTK_WIDGET(self)) / self->shown.width;
    const double down = gtk_widget_get_height(GTK_WIDGET(self)) / self->shown.height;
    return MIN(across, down / 2) > 1.15 * MIN(across / 2, down);
}

static int count_columns(RvCanvas *self)
{
    return is_stacked(self) ? 1 : self->shown.columns;
}

static int count_rows(RvCanvas *self)
{
    return is_stacked(self) ? 2 : rv_arrangement_count_rows(&self->shown);
}

static RvRect cell_of(RvCanvas *self, int pane)
{
    const int columns = count_columns(self), index = self->shown.wipes ? 0 : pane;
    const int width = MAX(gtk_widget_get_width(GTK_WIDGET(self)) / columns, 1);
    const int height = MAX(gtk_widget_get_height(GTK_WIDGET(self)) / count_rows(self), 1);
    return (RvRect){index % columns * width, index / columns * height, width, height};
}

/* The part of its cell that a pane fills. */
static RvRect clip_of(RvCanvas *self, int pane)
{
    const RvRect cell = cell_of(self, pane);
    const int border = CLAMP(rv_round(self->shown.wipe * (float)cell.width), 1, MAX(cell.width - 1, 1));
    const int gap = self->shown.count > 1 ? 2 : 0;
    if (self->shown.wipes)
        return pane == 0 ? (RvRect){0, 0, border, cell.height}
                         : (RvRect){border + 1, 0, MAX(cell.width - border - 1, 1), cell.height};
    return (RvRect){cell.x, cell.y, MAX(cell.width - gap, 1), MAX(cell.height - gap, 1)};
}

double rv_canvas_get_zoom(RvCanvas *self)
{
    const RvRect cell = cell_of(self, 0);
    const double fit = MIN(cell.width / self->shown.width, cell.height / self->shown.height) *
                       (self->shown.relief > 0 ? 0.8 : 1);
    return self->zoom > 0 ? self->zoom
                          : CLAMP(fit * rv_device_scale(GTK_WIDGET(self)), least_zoom, most_zoom);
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
    const RvRect cell = cell_of(self, 0);
    const float scale = (float)rv_device_scale(GTK_WIDGET(self));
    const float width = (float)(self->shown.width * rv_canvas_get_zoom(self)) / scale;
    const float height = (float)(self->shown.height * rv_canvas_get_zoom(self)) / scale;
    return (graphene_rect_t){{place_along((float)cell.width, width, self->centre.x, scale),
                              place_along((float)cell.height, height, self->centre.y, scale)},
                             {width, height}};
}

graphene_point_t rv_canvas_from_picture(RvCanvas *self, graphene_point_t place)
{
    const graphene_rect_t bounds = rv_canvas_get_picture_bounds(self);
    return (graphene_point_t){bounds.origin.x + place.x * bounds.size.width,
                              bounds.origin.y + place.y * bounds.size.height};
}

graphene_rect_t rv_canvas_get_bounds_of(RvCanvas *self, RvRegion region)
{
    const graphene_size_t whole = rv_canvas_get_picture_bounds(self).size;
    return (graphene_rect_t){
        rv_canvas_from_picture(self, (graphene_point_t){region.left, region.top}),
        {(region.right - region.left) * whole.width, (region.bottom - region.top) * whole.height}};
}

graphene_point_t rv_canvas_to_picture(RvCanvas *self, double x, double y)
{
    const RvRect cell = cell_of(self, 0);
    const graphene_rect_t bounds = rv_canvas_get_picture_bounds(self);
    x -= cell.width * rv_clamp_index((int)x / cell.width, count_columns(self));
    y -= cell.height * rv_clamp_index((int)y / cell.height, count_rows(self));
    return (graphene_point_t){((float)x - bounds.origin.x) / bounds.size.width,
                              ((float)y - bounds.origin.y) / bounds.size.height};
}

graphene_point_t rv_canvas_get_centre(RvCanvas *self)
{
    return rv_canvas_to_picture(self, cell_of(self, 0).width / 2.0, cell_of(self, 0).height / 2.0);
}

void rv_canvas_redraw_marks(RvCanvas *self)
{
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void rv_canvas_trace_cross(RvCanvas *self, cairo_t *cairo, graphene_point_t place)
{
    const graphene_point_t at = rv_canvas_from_picture(self, place);
    for (int arm = 0; arm < 4; arm++) {
        cairo_move_to(cairo, at.x + 3 * cos(arm * G_PI_2), at.y + 3 * sin(arm * G_PI_2));
        cairo_rel_line_to(cairo, 6 * cos(arm * G_PI_2), 6 * sin(arm * G_PI_2));
    }
}

void rv_canvas_set_tool(RvCanvas *self, RvCanvasTool tool)
{
    self->tool = tool;
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), tool == RV_CANVAS_PAN ? NULL : "crosshair");
    rv_canvas_redraw_marks(self);
}

gboolean rv_canvas_use_tool(RvCanvas *self, RvDrag drag)
{
    if (self->tool == RV_CANVAS_PAN || !self->shown.lies_over_photo)
        return FALSE;
    drag.tool = self->tool;
    g_signal_emit(self, signals[DRAGGED], 0, &drag);
    return self->tool != RV_CANVAS_PAN;
}

gboolean rv_canvas_get_pointer(RvCanvas *self, graphene_point_t *place)
{
    *place = self->pointer;
    return self->has_pointer && self->shown.relief == 0;
}

gboolean rv_canvas_draws_pointer(RvCanvas *self)
{
    return self->points_by_keys || self->shown.count > 1;
}

void rv_canvas_set_pointer(RvCanvas *self, const graphene_point_t *place, gboolean by_keys)
{
    if (by_keys || rv_canvas_draws_pointer(self))
        rv_canvas_redraw_marks(self);
    self->has_pointer = place != NULL;
    self->points_by_keys = by_keys;
    self->pointer = place ? *place : self->pointer;
    g_signal_emit(self, signals[POINTED], 0);
}

static void announce_zoom(RvCanvas *self)
{
    gtk_gl_area_queue_render(GTK_GL_AREA(self));
    g_signal_emit(self, signals[ZOOMED], 0);
}

/* The part of the picture under the pointer, or else in the middle, stays where it is. */
void rv_canvas_set_zoom(RvCanvas *self, double zoom)
{
    const graphene_point_t centre = rv_canvas_get_centre(self);
    graphene_point_t anchor;
    if (!rv_canvas_get_pointer(self, &anchor))
        anchor = centre;
    zoom = CLAMP(zoom, least_zoom, most_zoom);
    graphene_point_interpolate(&anchor, &centre, rv_canvas_get_zoom(self) / zoom, &self->centre);
    self->zoom = zoom;
    announce_zoom(self);
}

void rv_canvas_look_at(RvCanvas *self, graphene_point_t place, double zoom)
{
    self->centre = place;
    self->zoom = zoom;
    announce_zoom(self);
}

RvCanvasPose rv_canvas_get_pose(RvCanvas *self)
{
    return (RvCanvasPose){self->zoom, rv_canvas_get_centre(self), self->orbit.yaw, self->orbit.pitch};
}

void rv_canvas_set_pose(RvCanvas *self, RvCanvasPose pose)
{
    self->orbit = (RvOrbit){pose.yaw, pose.pitch};
    rv_canvas_look_at(self, pose.centre, pose.zoom);
}

void rv_canvas_fit(RvCanvas *self)
{
    rv_canvas_set_pose(self, (RvCanvasPose){0, {0.5f, 0.5f}, 0.4f, 0.12f});
}

void rv_canvas_push(RvCanvas *self, double dx, double dy)
{
    const graphene_size_t size = rv_canvas_get_picture_bounds(self).size;
    const graphene_point_t centre = rv_canvas_get_centre(self);
    if (self->shown.relief > 0)
        self->orbit = (RvOrbit){rv_clamp(self->orbit.yaw + (float)dx / 250, -1.5f, 1.5f),
                                rv_clamp(self->orbit.pitch + (float)dy / 250, -1.5f, 1.5f)};
    else
        self->centre =
            (graphene_point_t){centre.x - (float)dx / size.width, centre.y - (float)dy / size.height};
    gtk_gl_area_queue_render(GTK_GL_AREA(self));
}

void rv_canvas_arrange(RvCanvas *self, const RvArrangement *arrangement)
{
    const double zoom = rv_canvas_get_zoom(self);
    rv_arrangement_clear(&self->shown);
    self->shown = *arrangement;
    gtk_gl_area_queue_render(GTK_GL_AREA(self));
    if (zoom != rv_canvas_get_zoom(self))
        announce_zoom(self);
}

const RvArrangement *rv_canvas_get_arrangement(RvCanvas *self)
{
    return &self->shown;
}

const RvLayer *rv_canvas_get_layer(RvCanvas *self)
{
    return self->shown.panes[0].layer;
}

gboolean rv_canvas_has_gpu(RvCanvas *self)
{
    return self->has_gpu;
}

void rv_canvas_set_photo(RvCanvas *self, const RvLayer *photo)
{
    rv_layer_replace(&self->photo, photo);
    if (self->opacity < 1 || self->shown.relief > 0)
        gtk_gl_area_queue_render(GTK_GL_AREA(self));
}

void rv_canvas_set_opacity(RvCanvas *self, float opacity)
{
    self->opacity = opacity;
    gtk_gl_area_queue_render(GTK_GL_AREA(self));
}

void rv_canvas_set_viewpoint(RvCanvas *self, float viewpoint)
{
    self->viewpoint = viewpoint;
    gtk_gl_area_queue_render(GTK_GL_AREA(self));
}

static RvRect to_device(RvRect rect, float scale)
{
    const int left = rv_round((float)rect.x * scale), top = rv_round((float)rect.y * scale);
    return (RvRect){left, top, rv_round((float)(rect.x + rect.width) * scale) - left,
                    rv_round((float)(rect.y + rect.height) * scale) - top};
}

/* GTK gives a buffer at the next whole scale. Only as much of it is used as the screen has pixels. */
static gboolean render(GtkGLArea *area, GdkGLContext *context G_GNUC_UNUSED)
{
    RvCanvas *self = RV_CANVAS(area);
    const int whole_scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
    const float scale = (float)rv_device_scale(GTK_WIDGET(self));
    const graphene_rect_t bounds = rv_canvas_get_picture_bounds(self);
    RvView view = {.width = gtk_widget_get_width(GTK_WIDGET(self)) * whole_scale,
                   .height = gtk_widget_get_height(GTK_WIDGET(self)) * whole_scale,
                   .opacity = self->opacity,
                   .views = self->shown.wiggle ? RV_WIGGLE_VIEWS : 1,
                   .viewpoint = self->viewpoint,
                   .background = {0.14f, 0.14f, 0.14f}};
    if (self->shown.count > 1 || scale != (float)whole_scale)
        rv_renderer_draw(self->renderer, NULL, NULL, &view);
    for (int i = 0; i < self->shown.count; i++) {
        const RvPane *pane = &self->shown.panes[i];
        const RvRect cell = to_device(cell_of(self, i), scale);
        const float picture[] = {roundf(bounds.origin.x * scale) + (float)cell.x,
                                 roundf(bounds.origin.y * scale) + (float)cell.y, bounds.size.width * scale,
                                 bounds.size.height * scale};
        memcpy(view.picture, picture, sizeof picture);
        view.clip = to_device(clip_of(self, i), scale);
        view.map = pane->map;
        self->orbit.depth = self->shown.relief;
        if (self->shown.relief > 0 && pane->layer && self->photo)
            rv_renderer_draw_relief(self->renderer, pane->layer, self->photo, &view, self->orbit);
        else if (self->shown.warping.nearness)
            rv_renderer_draw_stereo(self->renderer, pane->layer, &self->shown.warping, &view);
        else if (self->shown.wiggle)
            rv_renderer_draw(self->renderer, self->shown.wiggle, self->photo, &view);
        else
            rv_renderer_draw(self->renderer, pane->layer, self->photo, &view);
    }
    rv_renderer_end_frame(self->renderer);
    return TRUE;
}

/* Each pixel of the buffer lands on one of the screen, so that 100 % and interleaved rows are exact. */
static void snapshot_pixels(GtkWidget *widget, GtkSnapshot *snapshot)
{
    const double scale = rv_device_scale(widget);
    const float enlargement = (float)(gtk_widget_get_scale_factor(widget) / scale);
    const graphene_point_t snap = rv_device_snap(widget, scale);
    gtk_snapshot_push_clip(
        snapshot, &GRAPHENE_RECT_INIT(0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)));
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot, &snap);
    gtk_snapshot_scale(snapshot, enlargement, enlargement);
    GTK_WIDGET_CLASS(rv_canvas_parent_class)->snapshot(widget, snapshot);
    gtk_snapshot_restore(snapshot);
    gtk_snapshot_pop(snapshot);
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    RvCanvas *self = RV_CANVAS(widget);
    snapshot_pixels(widget, snapshot);
    cairo_t *cairo = gtk_snapshot_append_cairo(
        snapshot, &GRAPHENE_RECT_INIT(0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)));
    for (int i = 0; i < self->shown.count && self->shown.relief == 0; i++) {
        const RvRect cell = cell_of(self, i), clip = clip_of(self, i);
        cairo_save(cairo);
        cairo_rectangle(cairo, clip.x, clip.y, clip.width, clip.height);
        cairo_clip(cairo);
        cairo_translate(cairo, cell.x, cell.y);
        g_signal_emit(widget, signals[DRAW_PANE], 0, cairo, i);
        if (self->shown.lies_over_photo && self->shown.panes[i].layer)
            g_signal_emit(widget, signals[DRAW_MARKS], 0, cairo);
        cairo_restore(cairo);
    }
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
    g_autoptr(GError) error = NULL;
    if (gtk_gl_area_get_error(area)) {
        rv_fail(&error, RV_ERROR_FAILED,
                _("Pictures cannot be shown without OpenGL 3.3 (%s). Exporting still works."),
                gtk_gl_area_get_error(area)->message);
    } else {
        gtk_gl_area_make_current(area);
        RV_CANVAS(widget)->renderer = rv_renderer_new(&error);
        RV_CANVAS(widget)->has_gpu = !error && rv_gl_has_gpu();
    }
    gtk_gl_area_set_error(area, error);
    /* A GTK without fractional scales never sends this. */
    rv_follow(gtk_native_get_surface(gtk_widget_get_native(widget)), "notify::scale", announce_zoom, widget);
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

static void finalize(GObject *object)
{
    rv_arrangement_clear(&RV_CANVAS(object)->shown);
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
    signals[ZOOMED] = rv_signal_new(class, "zoomed", FALSE);
    signals[POINTED] = rv_signal_new(class, "pointed", FALSE);
    signals[DRAGGED] = rv_signal_new(class, "dragged", TRUE);
    signals[DRAW_PANE] = g_signal_new("draw-pane", RV_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                      G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_INT);
    signals[DRAW_MARKS] = rv_signal_new(class, "draw-marks", TRUE);
}

static void rv_canvas_init(RvCanvas *self)
{
    self->shown = (RvArrangement){.count = 1, .columns = 1, .width = 1, .height = 1};
    self->opacity = 1;
    rv_canvas_fit(self);

    gtk_gl_area_set_has_depth_buffer(GTK_GL_AREA(self), TRUE);
    gtk_widget_add_css_class(GTK_WIDGET(self), "caption");
}
