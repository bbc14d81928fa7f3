/* Where a video's frames go. What an interrupted export has finished, the same export finds and keeps. */
#pragma once

#include "rv-export.h"
#include "rv-frame-run.h"

typedef struct RvFrameSink RvFrameSink;

struct RvFrameSink {
    gboolean (*has)(const RvFrameSink *sink, int frame);
    /* Frames are put in order. */
    gboolean (*put)(RvFrameSink *sink, const RvEvaluator *evaluator, RvPlan *plan, GError **error);
    gboolean (*finish)(RvFrameSink *sink, const RvProgress *progress, GError **error);
    void (*free)(RvFrameSink *sink);
    const RvExport *export; /* What put() evaluates. */
    /* Optional: tries a later frame, from any thread. put() then only waits for it, or meets the same error.
     */
    void (*put_ahead)(RvFrameSink *sink, const RvEvaluator *evaluator, RvPlan *plan);
};

/* @key stands for all that the frames depend on. @export, @run and the plan's source must outlive the sink.
 */
RvFrameSink *rv_video_sink_new(const RvExport *export, const RvFrameRun *run, RvPlan *plan, RvKey key,
                               GError **error);
RvFrameSink *rv_numbered_sink_new(const RvExport *export, const RvFrameRun *run, const RvPlan *plan,
                                  RvKey key, GError **error);
