/* A plan: the runs that some layers need, each with its key, worked out without computing anything. */
#pragma once

#include "rv-settings.h"

typedef struct RvStep RvStep;
typedef struct RvPlan RvPlan;

/* One run of one stage. */
struct RvStep {
    const RvPlan *plan;
    const RvStage *stage;
    int frame;
    int output, width, height; /* -1, 0 and 0 unless the stage is full-size. */
    RvKey key;
    GError *absence; /* Why it cannot run, or NULL. */
    GError *lack;    /* It runs, but without something upstream that the user could install. */
    guint64 present, unmade;
    const RvStep *inputs[RV_MOST_PORTS]; /* NULL where absent or not read. */
    int input_outputs[RV_MOST_PORTS];
};

struct RvPlan {
    RvSettings *settings; /* A copy. */
    RvSource *source;
    int frame;
    GPtrArray *steps;
    RvPlan *sketch; /* Optional: a quicker plan for the same frame, which lives as long as this one. */
};

#define RV_FULL_SIZE ((double)INFINITY)

RvPlan *rv_plan_new(const RvSettings *settings, const RvSource *source, int frame);
RvPlan *rv_plan_ref(const RvPlan *plan);
void rv_plan_unref(RvPlan *plan);

/* The step that makes @layer, with all it needs. Full-size stages get at most about @pixels. Steps live as
 * long as the plan, and never change. */
const RvStep *rv_plan_add(RvPlan *plan, RvLayerId layer, double pixels);

/* The same at another frame, for a stage that is not full-size. */
const RvStep *rv_plan_add_at(RvPlan *plan, RvLayerId layer, int frame);

gboolean rv_step_needs_key(const RvStep *step, RvKey key);
gboolean rv_step_needs_stage(const RvStep *step, const RvStage *stage);

/* Whether the step can run and will make that output. */
gboolean rv_step_makes(const RvStep *step, int output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvPlan, rv_plan_unref)
