/* What the head's further looks share. */
#pragma once

#include "rv-further-opinion.h"

/* Their plan(). Further looks are the built-in head's, and are not taken where a stronger model leads. */
gboolean rv_plan_look(RvPlanning *planning, GError **error);

/* The same for a look that only the best effort takes. */
gboolean rv_plan_best_look(RvPlanning *planning, GError **error);

/* The head's opinion of @view, with @share of the first look's patches. The first look's features must be the
 * input after the family's. */
RvImage *rv_take_look(const RvRun *run, const RvImage *view, float share, GError **error);

/* clang-format off */
#define RV_LOOK_INPUT_TABLE RV_FURTHER_INPUT_TABLE, {"features.patches"}
#define RV_LOOK_PATCHES(start) \
    {"patches", N_("Patches"), N_("As a share of the first look's."), RV_FIELD(NUMBER, patches), RV_RANGE(start, 0.1, 2)}
/* clang-format on */
