/* What the scorer takes from an imported map's stage. */
#pragma once

#include "rv-plan.h"
#include "rv-prediction.h"

/* Its files as they are, before any snapping or stretching. For a stage that reads this step, and so has them
 * in its key. */
gboolean rv_imported_prediction(const RvStep *imported, RvPrediction *prediction, GError **error);
