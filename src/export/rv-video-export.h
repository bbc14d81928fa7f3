/* Writing layers for a run of frames, as videos or numbered pictures. */
#pragma once

#include "rv-export.h"
#include "rv-frame-run.h"

/* Each of the @count exports names a video, or numbered pictures. After a failure or a
 * cancellation, the same call goes on where this one stopped. Progress is reported as @activity. */
gboolean rv_export_video(const RvEvaluator *evaluator, const RvPlan *plan, const RvExport *exports, int count,
                         const RvFrameRun *run, const char *activity, GError **error);
