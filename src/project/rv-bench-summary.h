/* What a bench's scores add up to, and writing them out. A figure without data is NaN. */
#pragma once

#include "rv-bench.h"

#include <json-glib/json-glib.h>

double rv_bench_figure(const RvBenchRow *row, guint pair, RvMeasure measure);
guint rv_bench_count_scored(const RvBenchRow *row);
double rv_bench_mean(const RvBenchRow *row, RvMeasure measure);
double rv_bench_median(const RvBenchRow *row, RvMeasure measure);
/* Every figure and every curve, as a mean over the pictures. */
RvScore rv_bench_mean_score(const RvBenchRow *row);

typedef struct {
    double mean, low, high;
} RvInterval;

/* @row less @other on the pictures that both have, with a 95 % interval from a seeded bootstrap. */
RvInterval rv_bench_difference(const RvBenchRow *row, const RvBenchRow *other, RvMeasure measure);

/* NaN becomes null. */
void rv_json_set_figure(JsonObject *object, const char *name, double figure);
/* Each picture's measures, as JSON if @path ends so, and otherwise as CSV. */
gboolean rv_bench_write_scores(const RvBench *bench, const char *path, gboolean overwrite, GError **error);
