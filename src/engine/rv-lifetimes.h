/* What the windows that stages declare imply for a stream: when a result is first made, and last read. */
#pragma once

#include "rv-plan.h"

/* In frames, along the way that the stream goes. */
typedef struct {
    int least_lead, most_lead; /* How far ahead of the stream its latest and its earliest reader needs it. */
    int lag; /* How far past its frame the stream may be while it is still read, but for sparse inputs. */
    guint64 early_outputs,
        late_outputs;   /* As bits: what the earliest readers read, and what any reads later. */
    gboolean is_wanted; /* Nothing reads it, so it is what the plan is for. */
} RvLifetime;

typedef struct RvLifetimes RvLifetimes;

/* For the steps that @plan has so far. It must outlive them. @direction is 1 or -1. */
RvLifetimes *rv_lifetimes_new(const RvPlan *plan, int direction);
void rv_lifetimes_free(RvLifetimes *lifetimes);

/* That of the steps like @step, at whatever frame. All zero if the plan has none. */
RvLifetime rv_lifetime_of(const RvLifetimes *lifetimes, const RvStep *step);

/* Outputs past the last bit share it. */
static inline guint64 rv_output_bit(int output)
{
    return (guint64)1 << MIN(output, 63);
}

/* Whether a result must outlive the evaluation that makes it. */
static inline gboolean rv_lifetime_is_long(RvLifetime lifetime)
{
    return lifetime.is_wanted || lifetime.late_outputs != 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvLifetimes, rv_lifetimes_free)
