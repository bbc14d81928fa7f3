/* Saying beforehand what an export will write. */
#pragma once

#include "rv-video-export.h"

/* Its packing, size, frames and colours, in a line. @export's path need only have the right ending. */
char *rv_export_summary(const RvExport *export, const RvFrameRun *run, const RvPlan *plan);
