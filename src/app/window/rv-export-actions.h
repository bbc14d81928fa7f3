/* A window's commands for exporting. */
#pragma once

#include "rv-exporter.h"

/* Adds them to the exporter's window, and an item for each format that has one to @formats_menu. */
void rv_export_actions_add(RvExporter *exporter, GMenu *formats_menu);
