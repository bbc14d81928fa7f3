/* The canvas with its legend, readout and controls.
 *
 * Signals: "arranging" (RvArrangement *), which holds the chosen layer and may be changed, and then "shown".
 */
#pragma once

#include "rv-canvas.h"
#include "rv-preview.h"

#define RV_TYPE_VIEWER (rv_viewer_get_type())
G_DECLARE_FINAL_TYPE(RvViewer, rv_viewer, RV, VIEWER, GtkBox)

void rv_viewer_bind(RvViewer *self, RvPreview *preview);
RvCanvas *rv_viewer_get_canvas(RvViewer *self);
RvPreview *rv_viewer_get_preview(RvViewer *self);
RvDocument *rv_viewer_get_document(RvViewer *self);

/* The name of the way of looking, which the handlers of "arranging" act on. "single" leaves them idle. */
void rv_viewer_set_view(RvViewer *self, const char *view);
gboolean rv_viewer_is_view(RvViewer *self, const char *view);
void rv_viewer_rearrange(RvViewer *self);

/* Of the layer over the photo, from 0 to 1. */
void rv_viewer_set_opacity(RvViewer *self, double opacity);
/* The values at the ends of the colour map, until another layer is chosen. NaN gives the layer's own. */
void rv_viewer_set_range(RvViewer *self, float low, float high, gboolean logarithmic);
/* The first pane's layer with its own range, or NULL. */
const RvLayer *rv_viewer_get_plain_layer(RvViewer *self);
