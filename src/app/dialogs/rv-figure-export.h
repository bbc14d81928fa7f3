/* Exporting what the canvas and the open panel show, as one figure. */
#pragma once

#include "rv-exporter.h"

void rv_export_figure(const RvExporter *exporter, const char *endings);
