/* Pictures of layers with words on them, for slides and reports. Any thread may make them. */
#pragma once

#include "rv-arrangement.h"
#include "rv-evaluate.h"

/* The pane at @width × @height, above its title and its legend. */
RvPicture *rv_sheet_of_pane(const RvPane *pane, int width, int height);
/* Every stage that @plan's stereo picture uses. */
RvPicture *rv_contact_sheet(const RvEvaluator *evaluator, RvPlan *plan, GError **error);
