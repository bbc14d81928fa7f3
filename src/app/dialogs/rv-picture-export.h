/* Exporting the present frame: asks where, then writes at full size in the background. */
#pragma once

#include "rv-audience.h"
#include "rv-exporter.h"
#include "rv-formats.h"

/* A NULL @format is the document's, in any kind of file. */
void rv_export_picture(const RvExporter *exporter, const RvFormat *format);
/* The chosen layer as it looks, or its numbers. */
void rv_export_layer(const RvExporter *exporter);
void rv_export_values(const RvExporter *exporter);
/* Every stage on one sheet. */
void rv_export_sheet(const RvExporter *exporter);

/* The present frame, under @settings, which have been suited to @audience. */
void rv_export_picture_for(const RvExporter *exporter, const RvSettings *settings,
                           const RvAudience *audience);
