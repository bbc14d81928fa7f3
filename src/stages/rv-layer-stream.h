/* A stream that makes some layers for a run of frames, for an owner that goes through them in order. */
#pragma once

#include "rv-readiness.h"

typedef struct RvLayerStream RvLayerStream;

typedef struct {
    RvLayerId id;
    double pixels;      /* As rv_plan_add() takes them. */
    gboolean is_enough; /* Nothing reads the stage's other outputs, so this one may come from the disk. */
    int step;           /* If it is set, only the frames whose numbers are its multiples are made ahead. */
} RvWantedLayer;

/* Work on a frame whose layers have been made. It is called ahead of the owner, on several threads at once,
 * and for no frame for certain. */
typedef struct {
    void (*function)(const RvEvaluator *evaluator, RvPlan *plan, gconstpointer data);
    gconstpointer data;
} RvFrameWork;

/* With the settings and the source of @model. @evaluator must outlive it. @work may be empty. */
RvLayerStream *rv_layer_stream_start(const RvEvaluator *evaluator, const RvPlan *model,
                                     const RvWantedLayer *layers, int count, int first, int last,
                                     RvFrameWork work);
void rv_layer_stream_free(RvLayerStream *stream);

/* Moves on to @frame, and returns its plan. With @evaluator, the layers are found or are made now. */
RvPlan *rv_layer_stream_reach(RvLayerStream *stream, int frame, RvEvaluator *evaluator);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvLayerStream, rv_layer_stream_free)
