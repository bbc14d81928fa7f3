/* The details of "errors". */
#pragma once

#include "rv-pipeline.h"
#include "rv-score.h"

typedef struct {
    int count;
    struct {
        const RvStage *cue; /* NULL for the first: the finished depth. */
        RvScore score;
    } entries[RV_MOST_CUES + 1];
} RvReport;
