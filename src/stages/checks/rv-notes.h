/* What a user should know of a conversion, whatever it is written as. */
#pragma once

#include "rv-pipeline.h"
#include "rv-plan.h"

/* Adds a sentence for each edit or map that has no effect under these settings. */
void rv_add_edit_notes(RvPlan *plan, GPtrArray *notes);
