/* Shows an arrangement of layers, with zoom and pan.
 *
 * Signals: "zoomed" when the picture's size on screen changes, "pointed" when the pointer moves, "dragged"
 * (const RvDrag *) while a tool is in hand, "draw-pane" (cairo_t *, int index) to write over each pane, and
 * then "draw-marks" (cairo_t *) if that lies over the photo. */
#pragma once

#include "rv-arrangement.h"
#include "rv-view-state.h"

#include <gtk/gtk.h>

typedef enum { RV_DRAG_BEGIN, RV_DRAG_MOVE, RV_DRAG_END } RvDragPhase;

typedef struct {
    RvCanvasTool tool;
    RvDragPhase phase;
    graphene_point_t start, place; /* In fractions of the picture. */
    GdkModifierType modifiers;
} RvDrag;

#define RV_TYPE_CANVAS (rv_canvas_get_type())
G_DECLARE_FINAL_TYPE(RvCanvas, rv_canvas, RV, CANVAS, GtkGLArea)

/* Takes over the layers of @arrangement. */
void rv_canvas_arrange(RvCanvas *self, const RvArrangement *arrangement);
const RvArrangement *rv_canvas_get_arrangement(RvCanvas *self);
/* The first pane's, or NULL. */
const RvLayer *rv_canvas_get_layer(RvCanvas *self);
/* Known once it has been realised. */
gboolean rv_canvas_has_gpu(RvCanvas *self);

void rv_canvas_set_photo(RvCanvas *self, const RvLayer *photo);
void rv_canvas_set_opacity(RvCanvas *self, float opacity);
/* Among the views of a wiggle, from -1, the leftmost, to 1. */
void rv_canvas_set_viewpoint(RvCanvas *self, float viewpoint);

/* Screen pixels for each pixel of the picture. */
double rv_canvas_get_zoom(RvCanvas *self);
void rv_canvas_set_zoom(RvCanvas *self, double zoom);
/* Puts @place, in fractions of the picture, in the middle. */
void rv_canvas_look_at(RvCanvas *self, graphene_point_t place, double zoom);

typedef struct {
    double zoom; /* 0 fits the picture. */
    graphene_point_t centre;
    float yaw, pitch; /* Of a relief, in radians. */
} RvCanvasPose;

RvCanvasPose rv_canvas_get_pose(RvCanvas *self);
void rv_canvas_set_pose(RvCanvas *self, RvCanvasPose pose);
void rv_canvas_fit(RvCanvas *self);
/* Pans by this many of the widget's pixels, or turns a relief. */
void rv_canvas_push(RvCanvas *self, double dx, double dy);
/* Where the whole picture lies in each cell. */
graphene_rect_t rv_canvas_get_picture_bounds(RvCanvas *self);
/* The same for a part of it. */
graphene_rect_t rv_canvas_get_bounds_of(RvCanvas *self, RvRegion region);
/* From the widget's coordinates to fractions of the picture, and from those to a cell's. */
graphene_point_t rv_canvas_to_picture(RvCanvas *self, double x, double y);
graphene_point_t rv_canvas_from_picture(RvCanvas *self, graphene_point_t place);
/* The place in the middle of a cell. */
graphene_point_t rv_canvas_get_centre(RvCanvas *self);

/* In fractions of the picture. FALSE if the pointer is not over the widget. */
gboolean rv_canvas_get_pointer(RvCanvas *self, graphene_point_t *place);
void rv_canvas_set_pointer(RvCanvas *self, const graphene_point_t *place, gboolean by_keys);
/* Whether the system's own pointer is not enough. */
gboolean rv_canvas_draws_pointer(RvCanvas *self);

/* With a tool, the first button is the tool's and the others pan. */
void rv_canvas_set_tool(RvCanvas *self, RvCanvasTool tool);
/* Emits "dragged", and returns whether the tool is still in hand after that. FALSE if there is none. */
gboolean rv_canvas_use_tool(RvCanvas *self, RvDrag drag);
void rv_canvas_redraw_marks(RvCanvas *self);
/* Adds a small cross at @place to the path. */
void rv_canvas_trace_cross(RvCanvas *self, cairo_t *cairo, graphene_point_t place);
