/* Threads that work ahead of an export, into its cache: one on the key frames, and others on the next few
 * frames. So decoding, depth, stereo and encoding overlap, and what one processor must do alone leaves none
 * idle. They report nothing: the export meets the same error itself. */
#pragma once

#include "rv-film-export.h"

typedef struct RvLookahead RvLookahead;

/* It starts with the key frames around @first. @exports must outlive it. */
RvLookahead *rv_lookahead_start(RvCache *cache, const RvPlan *model, const RvExport *exports, int count,
                                int first, int last);
/* Says that the export needs nothing before @frame any more. */
void rv_lookahead_advance(RvLookahead *lookahead, int frame);
/* Cancels the threads, and waits for them. */
void rv_lookahead_stop(RvLookahead *lookahead);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvLookahead, rv_lookahead_stop)
