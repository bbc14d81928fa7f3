/* The frames that a video's reader has lately decoded. It is the one place that holds them. The oldest make
 * room, unless they have been released before. Any thread may call these. */
#pragma once

#include "rv-picture.h"

typedef struct RvFrameRing RvFrameRing;

/* One frame. It is reference-counted, and outlives its place in the ring. */
typedef struct {
    int number;
    gpointer decoded; /* The reader's own form of it, or NULL. */
    GDestroyNotify free_decoded;
    GMutex lock;        /* For whoever makes the picture, so that only those who want this frame wait. */
    RvPicture *picture; /* NULL until it is first asked for. */
} RvRingFrame;

/* Enough for all that the stages read around one frame, on as many threads as a stream has. */
enum { RV_RING_FRAMES = 128, RV_RING_BYTES = 400 << 20 };

RvFrameRing *rv_frame_ring_new(int most_frames, gsize most_bytes);
void rv_frame_ring_free(RvFrameRing *ring);

/* About what a frame with such own samples takes. */
gsize rv_ring_frame_bytes(const RvSampleFormat *format, int width, int height);
/* How many frames of that size it holds. */
int rv_frame_ring_capacity(const RvFrameRing *ring, gsize bytes);

/* A new reference, or NULL. */
RvRingFrame *rv_frame_ring_find(RvFrameRing *ring, int number);
/* The same, but adds the frame if it is not there. Takes @decoded either way, which may be NULL. */
RvRingFrame *rv_frame_ring_add(RvFrameRing *ring, int number, gsize bytes, gpointer decoded,
                               GDestroyNotify free_decoded);
/* With the older ones that are not due soon, which a look elsewhere in the video has left behind. */
void rv_frame_ring_release(RvFrameRing *ring, int number);

/* Takes NULL too. */
void rv_ring_frame_unref(RvRingFrame *frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvRingFrame, rv_ring_frame_unref)
