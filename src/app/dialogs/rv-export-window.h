/* The one dialog for exporting a photo or a video. */
#pragma once

#include "rv-exporter.h"

#include <adwaita.h>

#define RV_TYPE_EXPORT_WINDOW (rv_export_window_get_type())
G_DECLARE_FINAL_TYPE(RvExportWindow, rv_export_window, RV, EXPORT_WINDOW, AdwWindow)

/* It starts set to the @content of that id, or with "" as it was last left. */
void rv_export_window_present(const RvExporter *exporter, const char *content);
