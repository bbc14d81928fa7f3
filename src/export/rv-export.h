/* Writing layers to files at the source's full size. */
#pragma once

#include "rv-export-spec.h"

/* The name's ending picks the kind of file: a picture; the layer's numbers as .exr or .npy; or, for a layer
 * whose stage makes views, .jps, .mpo, .heic, a wiggling .gif or a mesh. */
gboolean rv_export(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export, GError **error);
/* Fails with RV_ERROR_USAGE if the ending is none of those. */
gboolean rv_export_check_name(const RvExport *export, GError **error);
/* Fails if the file is an input, or exists and may not be replaced. */
gboolean rv_export_check_path(const RvExport *export, const RvPlan *plan, GError **error);
/* The layer as an export shows it, in its own samples. */
RvPicture *rv_export_paint(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export,
                           GError **error);

/* The files, folders and patterns that the settings name. */
GStrv rv_list_named_paths(const RvSettings *settings);
/* Fails if @path is the source or a file that the settings name, which are never replaced. */
gboolean rv_check_not_input(const RvSettings *settings, const char *source, const char *path, GError **error);
