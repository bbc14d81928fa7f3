/* Keys that stand for a whole export, by which its earlier work and its other parts are known. */
#pragma once

#include "rv-export.h"

/* The settings that @export depends on, with no path in them, so that it is the same on every machine. */
RvKey rv_recipe_of_settings(RvPlan *plan, const RvExport *export);
/* All that its frames depend on here: those settings, the source, the models, and every map in a folder. */
RvKey rv_recipe_with_files(RvPlan *plan, const RvExport *export);
