/* One EXR for a compositor: both eyes as views, each with its depth, disparity, uncertainty, holes and
 * mattes. */
#pragma once

#include "rv-export-spec.h"

gboolean rv_export_views(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export, GError **error);
/* For an export of one eye that keeps its source's overscan. */
gboolean rv_export_eye_with_overscan(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export,
                                     GError **error);
