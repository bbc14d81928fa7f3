/* Exports a film under a window's job bar. */
#pragma once

#include "rv-exporter.h"
#include "rv-film-export.h"

/* Copies all that it needs. */
void rv_film_job_start(const RvExporter *exporter, const RvSettings *settings, const RvExport *export,
                       const RvFilm *film);
