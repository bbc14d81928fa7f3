/* The depth as a mesh with its picture, in glTF 2.0: binary as .glb, or as text with its data inside. */
#pragma once

#include "rv-export-spec.h"

gboolean rv_export_mesh(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export, GError **error);
