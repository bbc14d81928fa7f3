/* One frame of playback: finished where the cache has its depth, and elsewhere a draft without a plate. */
#pragma once

#include "rv-grade.h"
#include "rv-readiness.h"

/* What the frames are wanted with. */
typedef struct {
    const RvSettings *settings;
    int width, height;
    gboolean wants_stereo, wants_wiggle; /* At most one of them. */
    gboolean has_gpu;       /* Which can then make the eyes of a plain picture that gets no plate. */
    gboolean lacks_objects; /* They have not been followed yet, and are left out. */
} RvLiveOrder;

typedef struct {
    int frame;
    gboolean is_draft;
    RvLayer *picture, *nearness; /* NULL if the frame cannot be made. */
    RvLayer *stereo;             /* NULL if it is not wanted, or left to the GPU. */
    RvLayer *wiggle; /* One view, from where the viewpoint has swayed to. NULL if it is not wanted. */
    RvRect place;
    RvLayer *rendered; /* These two, only for the GPU. */
    RvAdvice advice;
} RvLiveFrame;

/* The viewpoint of a wiggle that moves by itself, from -1 to 1. */
float rv_sway_at(double seconds);

RvLiveFrame *rv_live_frame_make(RvVisit *visit, const RvSource *source, const RvLiveOrder *order, int frame);
void rv_live_frame_free(RvLiveFrame *live);

/* If that frame is a key frame of the draft, and has no finished depth, makes what its neighbours will need.
 */
void rv_live_frame_scout(RvVisit *visit, const RvSource *source, const RvLiveOrder *order, int frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvLiveFrame, rv_live_frame_free)
