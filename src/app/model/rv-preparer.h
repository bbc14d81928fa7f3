/* Fills the disk cache with a video's finished depth while the window is idle, from the shown frame on,
 * knows which frames have theirs, and reads them for the depth script. Only the main thread calls these. */
#pragma once

#include "rv-measured-script.h"
#include "rv-readiness.h"

typedef struct RvPreparer RvPreparer;

/* Frames are prepared, and known to be, in blocks of this many. */
enum { RV_BLOCK_FRAMES = 12 };

RvPreparer *rv_preparer_new(void);
/* Waits for the thread to notice. */
void rv_preparer_free(RvPreparer *preparer);

/* Goes on with the frames of @plan's video from @first to @last. It reads those that @script lacks. */
void rv_preparer_resume(RvPreparer *preparer, const RvPlan *plan, RvMeasuredScript *script, int first,
                        int last);
/* Gives @script what has been read since then. */
void rv_preparer_hand_over(RvPreparer *preparer, RvMeasuredScript *script);
/* Gives way at once. What it has made is kept. */
void rv_preparer_pause(RvPreparer *preparer);
gboolean rv_preparer_is_busy(RvPreparer *preparer);

/* A byte for each block of @source, which is 1 if it was ready when last looked at. It may be empty. */
GBytes *rv_preparer_copy_blocks(RvPreparer *preparer, const RvSource *source);
