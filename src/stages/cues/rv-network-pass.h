/* What the network's extra passes share. A view is a picture that one of them is shown, and @share is its
 * number of patches over the first pass's. */
#pragma once

#include "rv-extra-pass.h"

/* Whether a model leads in place of the head. */
gboolean rv_other_model_leads(const RvRun *run);

/* The part @place of the working picture, from the source, with enough pixels for such a pass. */
RvImage *rv_pass_view(const RvRun *run, RvRect place, float share, GError **error);

/* The head's estimate of @view, at its size. The head must have had the first pass too. @roll may be NULL. */
RvImage *rv_pass_by_head(const RvRun *run, const RvImage *view, float share, float *roll, GError **error);
/* The nearness alone, by whichever leads. */
RvImage *rv_pass_by_leader(const RvRun *run, const RvImage *view, float share, GError **error);

/* clang-format off */
#define RV_PASS_PATCHES(start) \
    {"patches", N_("Patches"), N_("As a share of the first pass's patches."), RV_FIELD(NUMBER, patches), RV_RANGE(start, 0.1, 2)}
/* clang-format on */
