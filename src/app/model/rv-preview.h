/* Keeps the worker making what a window shows of its document: the chosen layer first, then thumbnails.
 *
 * Signals: "planning" while a request is being put together, "planned" when it has gone out, "delivered"
 * (const RvDelivery *), "working" (const RvStage *, const char *activity, double fraction), and "tracked" as
 * the objects are followed. During playback, "live" (const RvLiveFrame *) may take the place of "delivered".
 * An object is left out of a frame until it has been followed there. */
#pragma once

#include "rv-live-frame.h"
#include "rv-measured-script.h"
#include "rv-tracking.h"
#include "rv-worker.h"

/* The purpose of a delivery. */
typedef enum {
    RV_FOR_CANVAS,
    RV_FOR_PHOTO,
    RV_FOR_STAGE_LIST,
    RV_FOR_LAYER_GRID,
    RV_FOR_KEEPING,
    RV_FOR_SCREEN
} RvPurpose;

#define RV_TYPE_PREVIEW (rv_preview_get_type())
G_DECLARE_FINAL_TYPE(RvPreview, rv_preview, RV, PREVIEW, GObject)

RvPreview *rv_preview_new(RvDocument *document);
/* Stops its work and its signals. An export may still hold on to it for the cache. */
void rv_preview_close(RvPreview *self);
RvDocument *rv_preview_get_document(RvPreview *self);
/* The worker's, for exports to share. */
RvCache *rv_preview_get_cache(RvPreview *self);

/* It is told of each frame that is shown in stereo. */
RvMeasuredScript *rv_preview_get_script(RvPreview *self);

RvTracking *rv_preview_get_tracking(RvPreview *self);
/* Whether the newest request leaves out such an object. */
gboolean rv_preview_lacks_objects(RvPreview *self);

RvLayerId rv_preview_get_layer(RvPreview *self);
void rv_preview_set_layer(RvPreview *self, RvLayerId layer);
/* How many screen pixels a pixel of the source covers. Full-size stages are made no finer than that needs. */
void rv_preview_set_zoom(RvPreview *self, double zoom);
/* Whether the photo is wanted beneath the layer. */
void rv_preview_set_wants_photo(RvPreview *self, gboolean wants_photo);
/* Whether the stage list and the layer grid are on screen. */
void rv_preview_set_wants_thumbnails(RvPreview *self, gboolean wants_thumbnails);

/* The stereo picture is also wanted for a screen of that many pixels, unless they are 0. */
void rv_preview_set_screen(RvPreview *self, int width, int height);
/* Whether the canvas can make the eyes itself. */
void rv_preview_set_has_gpu(RvPreview *self, gboolean has_gpu);

/* For the player. While it plays, and no more than the stereo picture or the depth is looked at, the preview
 * is live: its worker rests, and the player hands it the frames. */
void rv_preview_set_playing(RvPreview *self, gboolean is_playing);
gboolean rv_preview_is_live(RvPreview *self);
/* Its settings last until the next plan. */
RvLiveOrder rv_preview_get_live_order(RvPreview *self);
void rv_preview_show_live(RvPreview *self, const RvLiveFrame *live);

/* During "planning": also make this layer, after the canvas's, and keep the latest for these three to return.
 */
void rv_preview_want(RvPreview *self, RvLayerId id);
RvLayer *rv_preview_get_kept(RvPreview *self, RvLayerId id);
const RvResult *rv_preview_get_kept_result(RvPreview *self, RvLayerId id);
const GError *rv_preview_get_kept_error(RvPreview *self, RvLayerId id);
/* Like rv_preview_want(), but before the canvas's. */
void rv_preview_want_first(RvPreview *self, RvLayerId id);
/* Plans again, because what some widget wants has changed. */
void rv_preview_refresh(RvPreview *self);

/* These describe the newest request. The plan is NULL until a source is open, which the others need. */
RvPlan *rv_preview_get_plan(RvPreview *self);
const RvStep *rv_preview_get_step(RvPreview *self, const RvStage *stage);
/* Whether the stereo picture depends on @stage. */
gboolean rv_preview_uses(RvPreview *self, const RvStage *stage);
/* Whether it does, or @stage is a diagnostic that can run. */
gboolean rv_preview_offers(RvPreview *self, const RvStage *stage);
/* Whether it does, or @stage is the chosen one, or a diagnostic that something on screen has asked for. */
gboolean rv_preview_makes(RvPreview *self, const RvStage *stage);
const GArray *rv_preview_get_layers(RvPreview *self); /* The RvLayerIds of the chosen stage. */
/* Whether all of the newest request has been delivered. */
gboolean rv_preview_is_settled(RvPreview *self);
