/* Shows one layer, with zoom and pan.
 *
 * Signals: "zoomed" when the picture's size on screen changes, "pointed" when the pointer moves, "dragged"
 * (const RvDrag *) while a tool is in hand, and "draw-marks" (cairo_t *) to draw over the picture. */
#pragma once

#include "rv-layer.h"

#include <gtk/gtk.h>

typedef enum { RV_DRAG_BEGIN, RV_DRAG_MOVE, RV_DRAG_END } RvDragPhase;

typedef struct {
    const char *tool;
    RvDragPhase phase;
    graphene_point_t start, place; /* In fractions of the picture. */
    GdkModifierType modifiers;
} RvDrag;

#define RV_TYPE_CANVAS (rv_canvas_get_type())
G_DECLARE_FINAL_TYPE(RvCanvas, rv_canvas, RV, CANVAS, GtkGLArea)

/* @width and @height are the size that the whole picture has at 100 %. @layer may be NULL. */
void rv_canvas_set_layer(RvCanvas *self, const RvLayer *layer, double width, double height, gboolean lies_over_photo);
gboolean rv_canvas_lies_over_photo(RvCanvas *self);
const RvLayer *rv_canvas_get_layer(RvCanvas *self);
void rv_canvas_set_photo(RvCanvas *self, const RvLayer *photo);
void rv_canvas_set_look(RvCanvas *self, RvColourMap map, float opacity);

/* Screen pixels for each pixel of the picture. */
double rv_canvas_get_zoom(RvCanvas *self);
void rv_canvas_set_zoom(RvCanvas *self, double zoom);
void rv_canvas_fit(RvCanvas *self);

/* Where the whole picture lies in the widget. */
graphene_rect_t rv_canvas_get_picture_bounds(RvCanvas *self);

/* The same for a part of it. */
graphene_rect_t rv_canvas_get_bounds_of(RvCanvas *self, RvRegion region);

/* With a tool, the first button is the tool's and the others pan. NULL puts it away. */
void rv_canvas_set_tool(RvCanvas *self, const char *tool);
void rv_canvas_redraw_marks(RvCanvas *self);

/* From the widget's coordinates to fractions of the picture. */
graphene_point_t rv_canvas_to_picture(RvCanvas *self, double x, double y);

/* In fractions of the picture. FALSE if the pointer is not over the widget. */
gboolean rv_canvas_get_pointer(RvCanvas *self, graphene_point_t *place);
