/* What an export makes of all that its source carries. */
#pragma once

#include "rv-export-spec.h"

/* A copy of the source's inventory, marked for a file at @export's path. @options are those of a video, and
 * may be NULL for a picture. */
RvInventory *rv_export_inventory(const RvExport *export, const RvVideoOptions *options, const RvPlan *plan);
/* Adds sentences on the colours that are reduced and the items that are left out. A map or a layer as a
 * picture is no version of its source, and gets none. */
void rv_export_add_notes(const RvExport *export, const RvVideoOptions *options, const RvPlan *plan,
                         GPtrArray *notes);
/* The same for a video that is joined from parts, whose colours are settled. */
void rv_join_add_notes(const RvSource *source, const char *path, GPtrArray *notes);
