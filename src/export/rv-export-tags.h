/* The tags that an exported picture takes over from its source. They go by a list of what is harmless, so
 * that no location can leak. */
#pragma once

#include "rv-exif.h"
#include "rv-export-spec.h"

/* Whether its kind of file holds XMP. */
gboolean rv_export_takes_xmp(const RvExport *export);
/* A packet with the credits, the date taken, and a sphere's projection and pose. NULL if there are none. */
char *rv_export_xmp(const RvExport *export, const RvPlan *plan);
/* Marks what that holds as kept. */
void rv_export_mark_xmp(RvInventory *inventory, const RvExport *export, const RvPlan *plan);

/* Galleries sort by Exif's date, so the kinds of file that cameras write get it there too. */
RvDateTaken rv_export_date(const RvExport *export, const RvPlan *plan);
/* In widths of the picture: the photo's own, or else that of a phone. */
double rv_export_focal_length(const RvPlan *plan);

/* As RvFileOptions has it. 0 unless the source is a DPX whose numbers are written as they are. */
guint16 rv_export_dpx_label(const RvExport *export, const RvPlan *plan);
