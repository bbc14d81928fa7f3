/* The one scorer, for the window and the command line. docs/quality.md defines the measures. */
#pragma once

#include "rv-comparison.h"

/* In the order of their columns in files. */
typedef enum {
    RV_MEASURE_C,
    RV_MEASURE_ABSREL,
    RV_MEASURE_DELTA1,
    RV_MEASURE_EDGES,
    RV_MEASURE_SKILL,
    RV_MEASURE_RATIO,
    RV_MEASURE_SECONDS, /* The scorer leaves it to whoever ran the model. */
    RV_MEASURE_ORDER,
    RV_MEASURE_AUSE,
    RV_MEASURE_NLL,
    RV_MEASURE_COVER68,
    RV_MEASURE_COVER95,
    RV_MEASURE_MISSING,
    RV_N_MEASURES
} RvMeasure;

typedef struct {
    const char *id; /* In files and on the command line. */
    const char *title;
    double best;
} RvMeasureInfo;

extern const RvMeasureInfo rv_measures[RV_N_MEASURES];

typedef enum {
    RV_CURVE_SPARSIFICATION, /* The mean error of that share of the pixels, the most trusted first, over the
                                mean of all. */
    RV_CURVE_ORACLE,         /* The same if the errors themselves were known. */
    RV_CURVE_COVERAGE, /* The share of the errors within the Gaussian interval that should hold that share. */
    RV_N_CURVES
} RvScoreCurve;

enum { RV_SCORE_STEPS = 100 };

/* NaN stands for what does not apply. */
typedef struct {
    double figures[RV_N_MEASURES];
    float curves[RV_N_CURVES][RV_SCORE_STEPS]; /* At 1 %, 2 % and so on. */
} RvScore;

/* All of it is NaN. */
RvScore rv_score_blank(void);
RvScore rv_score(const RvComparison *comparison);
