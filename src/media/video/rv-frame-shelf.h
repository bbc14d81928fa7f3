/* The frames that a video's decoders have made most recently, as they left the decoder. Stages look far ahead
 * and back, and a decoder can only start again from a key frame. One thread at a time may use a shelf. */
#pragma once

#include <glib.h>
#include <libavutil/frame.h>

typedef struct RvFrameShelf RvFrameShelf;

RvFrameShelf *rv_frame_shelf_new(void);
RvFrameShelf *rv_frame_shelf_ref(RvFrameShelf *shelf);
void rv_frame_shelf_unref(RvFrameShelf *shelf);

/* A frame's timestamp is its number. The oldest frames leave. */
void rv_frame_shelf_add(RvFrameShelf *shelf, const AVFrame *frame);
/* NULL if it is not there. */
const AVFrame *rv_frame_shelf_find(const RvFrameShelf *shelf, int number);
