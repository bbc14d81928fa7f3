/* Exports a film under a window's job bar. */
#pragma once

#include "rv-film-export.h"
#include "rv-window.h"

/* Copies all that it needs. */
void rv_film_job_start(RvWindow *window, const RvExport *export, const RvFilm *film);
