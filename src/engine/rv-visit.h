/* What an evaluation needs of the stream that it is part of. Only this folder includes it. */
#pragma once

#include "rv-evaluator.h"
#include "rv-lifetimes.h"
#include "rv-result-ring.h"

/* The steps that runs have fetched, and the exact keys that have been worked out for them. */
typedef struct {
    RvPlan *plan; /* NULL until the first. */
    GHashTable *exact;
} RvElsewhere;

struct RvVisit {
    RvCache *cache;
    RvResultRing *ring;
    RvDiskUse *disk_use;
    int stride;
    gint64 position;
    int frame;
    RvPlan *plan;
    RvLifetimes *lifetimes;
    /* The next frames fetch nearly the same, so this lasts for a while. */
    RvElsewhere elsewhere;
    gint64 elsewhere_since;
};

RvVisit *rv_visit_new(RvCache *cache, RvResultRing *ring, RvDiskUse *disk_use, int stride);
void rv_visit_free(RvVisit *visit);
void rv_visit_move(RvVisit *visit, gint64 position, int frame);
void rv_visit_set_plan(RvVisit *visit, const RvPlan *plan);

/* Keeps @result, which is all or part of @step's, until its last reader has had it, and for at least
 * @least_lag frames past its own. */
void rv_visit_keep(const RvVisit *visit, const RvStep *step, RvKey key, const RvResult *result,
                   int least_lag);

void rv_elsewhere_clear(RvElsewhere *elsewhere);
