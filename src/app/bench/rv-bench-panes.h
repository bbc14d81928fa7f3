/* One picture of a bench as panes for the canvas, each in its map's own unit. */
#pragma once

#include "rv-arrangement.h"
#include "rv-bench.h"

/* For a method's stages on one picture, or on a video's window of key frames. */
#define RV_BENCH_CACHE_BYTES ((gsize)400 << 20)

typedef struct {
    guint pair, row;
    int rival; /* The row that it is compared with, or -1. */
} RvBenchChoice;

/* It reads and scores the files, so it belongs in a job. */
gboolean rv_bench_arrange(const RvBench *bench, RvBenchChoice choice, const RvEvaluator *evaluator,
                          RvArrangement *arrangement, GError **error);
