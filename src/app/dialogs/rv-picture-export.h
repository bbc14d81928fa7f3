/* Exporting one frame, at full size and in the background. */
#pragma once

#include "rv-export.h"
#include "rv-exporter.h"

/* Copies all that it needs. */
void rv_picture_job_start(const RvExporter *exporter, const RvSettings *settings, const RvExport *model,
                          int frame);

/* These two ask where. @endings are as RvNaming has them. */

/* The chosen layer as it looks, or as EXR or NumPy its numbers. */
void rv_export_layer(const RvExporter *exporter, const char *endings);
/* Every stage on one sheet. */
void rv_export_sheet(const RvExporter *exporter, const char *endings);
