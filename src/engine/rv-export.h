/* Writing layers to files at the source's full size. */
#pragma once

#include "rv-evaluate.h"

typedef struct {
    RvLayerId layer;
    /* Writes the values, 0 to 1, as 16-bit grey instead of painting them with the layer's colour map. */
    gboolean as_map;
    const char *path;
    gboolean overwrite;
    gboolean has_map; /* Paints with this map instead of the layer's usual one. */
    RvColourMap map;
} RvExport;

/* Refuses to replace the source or a file that the settings name, even when asked to overwrite. */
gboolean rv_export(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export, GError **error);

/* That refusal on its own. */
gboolean rv_check_not_input(const RvSettings *settings, const char *source, const char *path, GError **error);
