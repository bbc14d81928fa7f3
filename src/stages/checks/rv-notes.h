/* What a user should know of a conversion, whatever it is written as. */
#pragma once

#include "rv-pipeline.h"
#include "rv-plan.h"

/* Adds a sentence for each edit or map that has no effect under these settings. */
void rv_add_edit_notes(RvPlan *plan, GPtrArray *notes);

/* A sentence if the parallax passes the limits of the chosen screen in some of the frames from @first to
 * @last, or NULL. Without @nearness, the depth is taken to fill its whole range. */
char *rv_comfort_note(const RvSettings *settings, int first, int last, const RvImage *nearness);
