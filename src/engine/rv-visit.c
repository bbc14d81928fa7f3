#include "rv-visit.h"

/* In positions. */
enum { ELSEWHERE_LASTS = 128 };

RvVisit *rv_visit_new(RvCache *cache, RvResultRing *ring, RvDiskUse *disk_use, int stride)
{
    RvVisit *visit = g_new(RvVisit, 1);
    *visit = (RvVisit){.cache = cache, .ring = ring, .disk_use = disk_use, .stride = stride};
    return visit;
}

void rv_elsewhere_clear(RvElsewhere *elsewhere)
{
    g_clear_pointer(&elsewhere->exact, g_hash_table_unref);
    g_clear_pointer(&elsewhere->plan, rv_plan_unref);
}

static void forget_plan(RvVisit *visit)
{
    g_clear_pointer(&visit->lifetimes, rv_lifetimes_free);
    g_clear_pointer(&visit->plan, rv_plan_unref);
}

void rv_visit_free(RvVisit *visit)
{
    forget_plan(visit);
    rv_elsewhere_clear(&visit->elsewhere);
    g_free(visit);
}

void rv_visit_move(RvVisit *visit, gint64 position, int frame)
{
    visit->position = position;
    visit->frame = frame;
    if (position - visit->elsewhere_since < ELSEWHERE_LASTS)
        return;
    rv_elsewhere_clear(&visit->elsewhere);
    visit->elsewhere_since = position;
}

void rv_visit_set_plan(RvVisit *visit, const RvPlan *plan)
{
    if (plan == visit->plan)
        return;
    forget_plan(visit);
    visit->plan = rv_plan_ref(plan);
    visit->lifetimes = rv_lifetimes_new(plan, visit->stride > 0 ? 1 : -1);
}

void rv_visit_keep(const RvVisit *visit, const RvStep *step, RvKey key, const RvResult *result, int least_lag)
{
    const int ahead = visit->stride > 0 ? step->last_frame - visit->frame : visit->frame - step->frame;
    const RvLifetime lifetime = rv_lifetime_of(visit->lifetimes, step);
    const int lag = MAX(lifetime.lag, least_lag);
    const gboolean is_with_last_reader = lag == 0 && ahead > 0 && ahead == lifetime.least_lead;
    if (is_with_last_reader)
        return;
    const int frames = MAX(ahead + lag, 0);
    const int stride = ABS(visit->stride);
    if (!rv_result_ring_keep(visit->ring, key, result, visit->position + (frames + stride - 1) / stride))
        rv_cache_keep(visit->cache, key, result);
}
