/* A stream that makes the frames of a course a little before they are due. What cannot be made in time is
 * passed over. Only the main thread calls these. */
#pragma once

#include "rv-course.h"
#include "rv-live-frame.h"

typedef struct RvReel RvReel;

/* @cache must outlive it. It serves only where there is no disk cache, since frames that pass would push all
 * else out of it. */
RvReel *rv_reel_new(RvCache *cache, const RvCourse *course, const RvLiveOrder *order);
/* Tells the threads to end, without waiting. A network's run that has begun is left to end. */
void rv_reel_stop(RvReel *reel);
gboolean rv_reel_has_ended(RvReel *reel);
/* Waits for that. */
void rv_reel_free(RvReel *reel);

/* For the frames that have not been begun. */
void rv_reel_set_order(RvReel *reel, const RvLiveOrder *order);

/* Whether enough frames are ready for the clock to start. */
gboolean rv_reel_is_primed(RvReel *reel);
/* The latest frame that is due so many @seconds into the course, or NULL if none has been made since the
 * last. */
RvLiveFrame *rv_reel_take(RvReel *reel, double seconds);
