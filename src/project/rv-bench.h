/* Scoring several predictors on a test set. The window and "evaluate" both do it through this. */
#pragma once

#include "rv-bench-sample.h"

/* How one predictor did on one picture. */
typedef struct {
    gboolean is_scored;
    RvScore score;
    char *files[2]; /* The maps that were read, or NULL. */
    RvKey revision; /* Of those, the picture and its truth. */
} RvBenchScore;

typedef struct {
    RvPredictor predictor;
    GArray *scores; /* By pair. */
} RvBenchRow;

/* Reference-counted, and read-only once it has been run. */
typedef struct {
    RvTestSet set;
    GPtrArray *pairs; /* NULL until it is run. */
    GArray *rows;
    GPtrArray *problems;                          /* A message for each picture or map that was left out. */
    GPtrArray *notes;                             /* What else the figures should be read with. */
    void (*planned)(gpointer data, RvPlan *plan); /* Optional. */
    gpointer data;
} RvBench;

/* These two copy what they are given. */
RvBench *rv_bench_new(const RvTestSet *set);
void rv_bench_add(RvBench *bench, const RvPredictor *predictor);
/* The same set and predictors, to be run again. */
RvBench *rv_bench_renew(const RvBench *bench);
RvBench *rv_bench_ref(const RvBench *bench);
void rv_bench_unref(RvBench *bench);

/* A bad file becomes one of the problems, and the rest is scored. If @bench was renewed from @earlier, which
 * may be NULL, only what has changed since is scored again. */
gboolean rv_bench_run(RvBench *bench, const RvBench *earlier, const RvEvaluator *evaluator, GError **error);

static inline const RvBenchRow *rv_bench_row(const RvBench *bench, guint index)
{
    return &g_array_index(bench->rows, RvBenchRow, index);
}

static inline const RvBenchScore *rv_bench_score(const RvBenchRow *row, guint pair)
{
    return &g_array_index(row->scores, RvBenchScore, pair);
}

/* The picture's file name, and for a video its frame. */
char *rv_pair_describe(const RvPair *pair);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvBench, rv_bench_unref)
