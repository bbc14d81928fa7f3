/* Follows a video's objects through their shots in a thread of its own, nearest to the shown frame first. The
 * tracks go into a cache, where the preview's worker finds them. Only the main thread calls these. */
#pragma once

#include "rv-cache.h"
#include "rv-settings.h"
#include "rv-source.h"

typedef struct RvTracking RvTracking;

typedef enum { RV_NOT_TRACKED, RV_TRACKED, RV_TRACKED_UNSURELY, RV_OUT_OF_SIGHT } RvFrameState;

/* @cache must outlive it. While it works, and once after that, @progressed is called now and then. */
RvTracking *rv_tracking_new(RvCache *cache, void (*progressed)(gpointer data), gpointer data);
/* Waits for the thread to notice. */
void rv_tracking_free(RvTracking *tracking);

/* Says what is to be tracked. An object whose prompts are the same keeps its track. */
void rv_tracking_update(RvTracking *tracking, const RvSettings *settings, const RvSource *source, int frame);
/* Stopping keeps what has been tracked. It lasts until this is undone, or another source comes. */
void rv_tracking_set_stopped(RvTracking *tracking, gboolean is_stopped);
gboolean rv_tracking_is_stopped(RvTracking *tracking);
/* Whether every object has been followed to the ends of its shots. */
gboolean rv_tracking_is_complete(RvTracking *tracking);

/* How many objects have not been followed as far as the frame of the last update, and may yet be. Unless
 * @settings is NULL, they are hidden there. */
int rv_tracking_hide_pending(RvTracking *tracking, RvSettings *settings);
/* An RvFrameState for each frame, or NULL if the object is not tracked. */
GBytes *rv_tracking_copy_states(RvTracking *tracking, int object);
