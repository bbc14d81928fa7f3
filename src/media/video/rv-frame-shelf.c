#include "rv-frame-shelf.h"

#include "rv-buffer.h"

#include <libavutil/imgutils.h>

enum { MOST_FRAMES = 128, MOST_BYTES = 180 << 20, ALIGNMENT = 64 };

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

static void free_buffer(void *memory, uint8_t *aligned G_GNUC_UNUSED)
{
    rv_buffer_free(memory);
}

/* A copy, because each decoder keeps all the buffers that it has ever had out at once. */
static AVFrame *copy_frame(const AVFrame *frame, int bytes)
{
    AVFrame *copy = av_frame_alloc();
    copy->format = frame->format;
    copy->width = frame->width;
    copy->height = frame->height;
    guint8 *memory = rv_buffer_new((gsize)bytes + 2 * ALIGNMENT),
           *aligned = memory + -(guintptr)memory % ALIGNMENT;
    copy->buf[0] = av_buffer_create(aligned, bytes, free_buffer, memory, 0);
    av_image_fill_arrays(copy->data, copy->linesize, aligned, frame->format, frame->width, frame->height,
                         ALIGNMENT);
    av_frame_copy(copy, frame);
    av_frame_copy_props(copy, frame);
    return copy;
}

void rv_frame_shelf_add(RvFrameShelf *shelf, const AVFrame *frame)
{
    const int bytes = av_image_get_buffer_size(frame->format, frame->width, frame->height, ALIGNMENT);
    if (bytes <= 0 || rv_frame_shelf_find(shelf, (int)frame->pts))
        return;
    while ((int)shelf->frames.length >= CLAMP(MOST_BYTES / bytes, 1, MOST_FRAMES))
        free_frame(g_queue_pop_head(&shelf->frames));
    g_queue_push_tail(&shelf->frames, copy_frame(frame, bytes));
}

const AVFrame *rv_frame_shelf_find(const RvFrameShelf *shelf, int number)
{
    for (const GList *link = shelf->frames.tail; link; link = link->prev)
        if (((const AVFrame *)link->data)->pts == number)
            return link->data;
    return NULL;
}
