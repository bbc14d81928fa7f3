/* Exports a video under a window's job bar. */
#pragma once

#include "rv-exporter.h"
#include "rv-video-export.h"

/* Copies all that it needs. */
void rv_video_job_start(const RvExporter *exporter, const RvSettings *settings, const RvExport *export,
                        const RvFrameRun *video);
