#include "rv-frame-ring.h"

enum { FEWEST_FRAMES = 2 };

struct RvFrameRing {
    int most_frames;
    gsize most_bytes;
    GMutex lock;
    GQueue frames; /* The oldest is first. */
};

static void clear_frame(gpointer data)
{
    RvRingFrame *frame = data;
    g_clear_pointer(&frame->decoded, frame->free_decoded);
    rv_picture_unref(frame->picture);
    g_mutex_clear(&frame->lock);
}

void rv_ring_frame_unref(RvRingFrame *frame)
{
    if (frame)
        g_atomic_rc_box_release_full(frame, clear_frame);
}

RvFrameRing *rv_frame_ring_new(int most_frames, gsize most_bytes)
{
    RvFrameRing *ring = g_new0(RvFrameRing, 1);
    ring->most_frames = most_frames;
    ring->most_bytes = most_bytes;
    g_mutex_init(&ring->lock);
    return ring;
}

void rv_frame_ring_free(RvFrameRing *ring)
{
    g_queue_clear_full(&ring->frames, (GDestroyNotify)rv_ring_frame_unref);
    g_mutex_clear(&ring->lock);
    g_free(ring);
}

/* Deep RGB is held with its sRGB copy. */
gsize rv_ring_frame_bytes(const RvSampleFormat *format, int width, int height)
{
    const gsize pixels = (gsize)width * height;
    if (!format->coding.matrix)
        return pixels * (format == &rv_srgb8 ? 4 : 4 + rv_pixel_size(format));
    const int shift = format->coding.chroma_shift[0] + format->coding.chroma_shift[1];
    return (pixels + (2 * pixels >> shift)) << format->type;
}

int rv_frame_ring_capacity(const RvFrameRing *ring, gsize bytes)
{
    const gsize fitting = ring->most_bytes / MAX(bytes, 1);
    return (int)CLAMP(fitting, FEWEST_FRAMES, (gsize)ring->most_frames);
}

static GList *find_link(const RvFrameRing *ring, int number)
{
    GList *link = ring->frames.tail;
    while (link && ((const RvRingFrame *)link->data)->number != number)
        link = link->prev;
    return link;
}

RvRingFrame *rv_frame_ring_find(RvFrameRing *ring, int number)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ring->lock);
    const GList *link = find_link(ring, number);
    return link ? g_atomic_rc_box_acquire(link->data) : NULL;
}

RvRingFrame *rv_frame_ring_add(RvFrameRing *ring, int number, gsize bytes, gpointer decoded,
                               GDestroyNotify free_decoded)
{
    g_autoptr(RvRingFrame) frame = g_atomic_rc_box_new(RvRingFrame);
    *frame = (RvRingFrame){.number = number, .decoded = decoded, .free_decoded = free_decoded};
    g_mutex_init(&frame->lock);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ring->lock);
    const GList *link = find_link(ring, number);
    if (link)
        return g_atomic_rc_box_acquire(link->data);
    while ((int)ring->frames.length >= rv_frame_ring_capacity(ring, bytes))
        rv_ring_frame_unref(g_queue_pop_head(&ring->frames));
    g_queue_push_tail(&ring->frames, g_atomic_rc_box_acquire(frame));
    return g_steal_pointer(&frame);
}

void rv_frame_ring_release(RvFrameRing *ring, int number)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ring->lock);
    for (GList *link = find_link(ring, number), *older; link; link = older) {
        const int ahead = ((const RvRingFrame *)link->data)->number - number;
        older = link->prev;
        if (ahead > 0 && ahead < RV_RING_FRAMES * 3 / 4)
            continue;
        rv_ring_frame_unref(link->data);
        g_queue_delete_link(&ring->frames, link);
    }
}
