/* Asks how a film is to be exported. */
#pragma once

#include "rv-exporter.h"
#include "rv-formats.h"

#include <adwaita.h>

#define RV_TYPE_FILM_WINDOW (rv_film_window_get_type())
G_DECLARE_FINAL_TYPE(RvFilmWindow, rv_film_window, RV, FILM_WINDOW, AdwWindow)

/* It starts set to @map, which is the depth or the matte, or with NULL to the stereo picture. */
void rv_film_window_present(const RvExporter *exporter, const RvFormat *map);
