/* Where a film's frames go. What an interrupted export has finished, the same export finds and keeps. */
#pragma once

#include "rv-film-export.h"

typedef struct RvFilmSink RvFilmSink;

struct RvFilmSink {
    gboolean (*has)(const RvFilmSink *sink, int frame);
    /* Frames are put in order. */
    gboolean (*put)(RvFilmSink *sink, const RvEvaluator *evaluator, RvPlan *plan, GError **error);
    gboolean (*finish)(RvFilmSink *sink, const RvProgress *progress, GError **error);
    void (*free)(RvFilmSink *sink);
    const RvExport *export; /* What put() evaluates. */
    /* Optional: tries a later frame, from any thread. put() then only waits for it, or meets the same error.
     */
    void (*put_ahead)(RvFilmSink *sink, const RvEvaluator *evaluator, RvPlan *plan);
};

/* @key stands for all that the frames depend on. @export, @film and the plan's source must outlive the sink.
 */
RvFilmSink *rv_video_sink_new(const RvExport *export, const RvFilm *film, RvPlan *plan, RvKey key,
                              GError **error);
RvFilmSink *rv_numbered_sink_new(const RvExport *export, const RvFilm *film, const RvPlan *plan, RvKey key,
                                 GError **error);
