/* An EXR's pixels outside its display window. No stage sees them. They take the depth of the picture's
 * nearest pixel, and so move with its border. */
#pragma once

#include "rv-export-spec.h"
#include "rv-eye.h"

/* Whether the source has overscan, and the export is an EXR of whole views in the source's colours. */
gboolean rv_export_keeps_overscan(const RvExport *export, const RvPlan *plan);

/* Writes @contents with the frame's overscan around them. Their channels R, G, B and A are of @eye, and those
 * after "right." of the right eye. Others repeat their borders. */
gboolean rv_overscan_write(const RvExrContents *contents, const RvStereoPair *pair, RvEye eye,
                           const RvPlan *plan, const RvExport *export, GError **error);
