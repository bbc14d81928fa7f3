/* Keeps the worker making what a window shows of its document: the chosen layer first, then thumbnails.
 *
 * Signals: "planning" while a request is being put together, "planned" when a new request has gone out, "delivered" (const RvDelivery *), and
 * "working" (const RvStage *, const char *activity, double fraction). */
#pragma once

#include "rv-document.h"
#include "rv-worker.h"

/* The purpose of a delivery. */
typedef enum { RV_FOR_CANVAS, RV_FOR_PHOTO, RV_FOR_STAGE_LIST, RV_FOR_LAYER_GRID, RV_FOR_CANDIDATES, RV_FOR_DEPTH } RvPurpose;

#define RV_TYPE_PREVIEW (rv_preview_get_type())
G_DECLARE_FINAL_TYPE(RvPreview, rv_preview, RV, PREVIEW, GObject)

RvPreview *rv_preview_new(RvDocument *document);
RvDocument *rv_preview_get_document(RvPreview *self);

/* The worker's, for exports to share. */
RvCache *rv_preview_get_cache(RvPreview *self);

RvLayerId rv_preview_get_layer(RvPreview *self);
void rv_preview_set_layer(RvPreview *self, RvLayerId layer);

/* How many screen pixels a pixel of the source covers. Full-size stages are made no finer than that needs. */
void rv_preview_set_zoom(RvPreview *self, double zoom);

/* Whether the photo is wanted beneath the layer. */
void rv_preview_set_wants_photo(RvPreview *self, gboolean wants_photo);

/* Whether the stage list and the layer grid are on screen. */
void rv_preview_set_wants_thumbnails(RvPreview *self, gboolean wants_thumbnails);

/* During "planning": also deliver this layer, after the canvas's. */
void rv_preview_want(RvPreview *self, RvLayerId id, RvPurpose purpose);

/* Plans again, because what some widget wants has changed. */
void rv_preview_refresh(RvPreview *self);

/* These describe the newest request, and need an open source. */
const RvStep *rv_preview_get_step(RvPreview *self, const RvStage *stage);
gboolean rv_preview_uses(RvPreview *self, const RvStage *stage);
const GArray *rv_preview_get_layers(RvPreview *self); /* The RvLayerIds of the chosen stage. */

/* Whether all of the newest request has been delivered. */
gboolean rv_preview_is_settled(RvPreview *self);
