/* The canvas with its legend, readout and controls.
 *
 * Signals: "arranging" (RvArrangement *), which holds the chosen layer and may be changed, and then "shown".
 */
#pragma once

#include "rv-canvas.h"
#include "rv-preview.h"

#define RV_TYPE_VIEWER (rv_viewer_get_type())
G_DECLARE_FINAL_TYPE(RvViewer, rv_viewer, RV, VIEWER, GtkBox)

/* It shows what the preview of @state delivers. The others return its parts and what it is bound to. */
void rv_viewer_bind(RvViewer *self, RvViewState *state);
RvViewState *rv_viewer_get_state(RvViewer *self);
RvCanvas *rv_viewer_get_canvas(RvViewer *self);
RvPreview *rv_viewer_get_preview(RvViewer *self);
RvDocument *rv_viewer_get_document(RvViewer *self);

/* Puts @widget at the start of the bar under the canvas. */
void rv_viewer_add_status(RvViewer *self, GtkWidget *widget);

/* The handlers of "arranging" act on the way of looking. */
gboolean rv_viewer_is_view(RvViewer *self, RvViewMode view);
/* Puts the canvas's panes together again. */
void rv_viewer_rearrange(RvViewer *self);

/* The values at the ends of the colour map, until another layer is chosen. NaN gives the layer's own. */
void rv_viewer_set_range(RvViewer *self, float low, float high, gboolean logarithmic);
/* The first pane's layer with its own range, or NULL. */
const RvLayer *rv_viewer_get_plain_layer(RvViewer *self);

/* How the user has set a layer to look. NaN and RV_N_MAPS stand for the layer's own range and colours. */
typedef struct {
    float low, high;
    gboolean logarithmic;
    RvColourMap map;
} RvLayerStyle;

/* Of the chosen layer. */
RvLayerStyle rv_viewer_get_style(RvViewer *self);
