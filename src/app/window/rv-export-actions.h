/* A window's commands for exporting. */
#pragma once

#include "rv-exporter.h"

/* @exporter must live as long as its window. */
void rv_export_actions_add(RvExporter *exporter);
