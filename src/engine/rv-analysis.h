/* An analysis of a shot: a walk from one frame through those before or after it, each step leaning on the
 * last, such as following an object.
 *
 * It goes in legs, each of which leaves a checkpoint in the cache. So it is made only as far as it is wanted,
 * goes on after a cancellation, and gives the same whichever frames were asked for before. */
#pragma once

#include "rv-run.h"

enum { RV_LEG_FRAMES = 16 };

/* The first member of an analysis's own checkpoint. */
typedef struct {
    int from, to;  /* The leg covers the frames after the first of these, up to the second. */
    int direction; /* 1 or -1. */
    gboolean
        is_last; /* To be set if the walk ends in this leg, as at a cut. The leg may then be shortened. */
} RvCheckpoint;

typedef struct {
    int origin; /* The frame that it starts from. */
    int input;  /* It may fetch this input, and those that this one is made from. They depend only on the
                   source and the settings. */
    const void *seed; /* All else that it starts from, such as the points to follow. */
    gsize seed_size;
    const void *context; /* For advance(). The seed must stand for all that this holds. */
    RvResult
        *checkpoint; /* Receives that of the leg with the run's frame, or NULL if the walk ends before. */
} RvWalk;

typedef struct {
    const char *id;
    const char *activity;         /* For the progress report. */
    const RvDetailsType *details; /* Of its checkpoints. */
    /* Fills in the rest of @checkpoint. @previous is NULL in the first leg. It may read the source. */
    gboolean (*advance)(const RvRun *run, const RvWalk *walk, const void *previous, void *checkpoint,
                        GError **error);
} RvAnalysis;

/* Takes each of @walks to the run's frame, which must not be its origin. They go leg by leg together, so that
 * shared work is still cached for the next. The caller releases their checkpoints, even after a failure. */
gboolean rv_run_analyse(const RvRun *run, const RvAnalysis *analysis, RvWalk *walks, int count,
                        GError **error);
