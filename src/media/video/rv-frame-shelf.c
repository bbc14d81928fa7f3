#include "rv-frame-shelf.h"

enum { MOST_FRAMES = 128, MOST_BYTES = 240 << 20 };

struct RvFrameShelf {
    GQueue frames; /* The oldest is first. */
};

RvFrameShelf *rv_frame_shelf_new(void)
{
    return g_rc_box_new0(RvFrameShelf);
}

RvFrameShelf *rv_frame_shelf_ref(RvFrameShelf *shelf)
{
    return g_rc_box_acquire(shelf);
}

static void free_frame(gpointer frame)
{
    av_frame_free((AVFrame **)&frame);
}

static void clear_shelf(gpointer shelf)
{
    g_queue_clear_full(&((RvFrameShelf *)shelf)->frames, free_frame);
}

void rv_frame_shelf_unref(RvFrameShelf *shelf)
{
    g_rc_box_release_full(shelf, clear_shelf);
}

void rv_frame_shelf_add(RvFrameShelf *shelf, const AVFrame *frame)
{
    if (rv_frame_shelf_find(shelf, (int)frame->pts))
        return;
    gsize bytes = 1;
    for (int i = 0; i < AV_NUM_DATA_POINTERS && frame->buf[i]; i++)
        bytes += frame->buf[i]->size;
    g_queue_push_tail(&shelf->frames, av_frame_clone(frame));
    while (shelf->frames.length > MIN(MOST_FRAMES, MOST_BYTES / bytes))
        free_frame(g_queue_pop_head(&shelf->frames));
}

const AVFrame *rv_frame_shelf_find(const RvFrameShelf *shelf, int number)
{
    for (const GList *link = shelf->frames.tail; link; link = link->prev)
        if (((const AVFrame *)link->data)->pts == number)
            return link->data;
    return NULL;
}
