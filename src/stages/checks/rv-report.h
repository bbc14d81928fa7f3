/* The details of "errors". */
#pragma once

#include "rv-pipeline.h"
#include "rv-score.h"

typedef struct {
    int cue; /* Its number among the cues, or -1 for the finished depth, which comes first. */
    RvScore score;
} RvReportEntry;

typedef struct {
    int count;
    RvReportEntry *entries;
} RvReport;

/* NULL if @errors is. */
const RvReport *rv_report_of(const RvResult *errors);

/* The errors of that cue, or with -1 of the result: in levels, or in the deviations that it expects. */
RvLayerId rv_report_layer(int cue, gboolean in_deviations);
