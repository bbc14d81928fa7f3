/* What has been laid over the scene: subtitles, titles and logos. */
#pragma once

#include "rv-result.h"

enum { RV_MOST_OVERLAYS = 64 };

typedef struct {
    int count;
    gboolean is_card; /* The frame is titles on a plain ground. */
    RvRegion places[RV_MOST_OVERLAYS];
} RvOverlays;

/* The details of "overlay-search". */
const RvOverlays *rv_overlays_found_by(const RvResult *search);

/* The details of "overlays". NULL if the frame has none, or if @overlays is NULL. */
const RvOverlays *rv_overlays_of(const RvResult *overlays);

/* FALSE if @overlays is NULL. */
gboolean rv_is_title_card(const RvResult *overlays);

/* Sets each of them on one plane, before all that it covers, and credits that roll on the nearest. @nearness
 * covers the whole picture. */
void rv_flatten_overlays(const RvResult *overlays, RvImage *nearness);
