/* With what a plan is carried out. */
#pragma once

#include "rv-cache.h"
#include "rv-plan.h"

/* One thread's work at one position of a stream. */
typedef struct RvVisit RvVisit;

typedef struct {
    RvCache *cache;      /* Where results are looked for, and left. */
    RvProgress progress; /* Optional. */
    /* Optional. Called just before a step is run; FALSE gives up with G_IO_ERROR_CANCELLED. */
    gboolean (*may_run)(const RvStep *step, gpointer data);
    gpointer data;
    RvVisit *visit;              /* Set where it is part of a stream. */
    gboolean stores_only_target; /* What it makes on the way is not worth its room on the disk. */
} RvEvaluator;
