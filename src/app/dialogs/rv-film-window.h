/* Asks how a film is to be exported. */
#pragma once

#include "rv-window.h"

#define RV_TYPE_FILM_WINDOW (rv_film_window_get_type())
G_DECLARE_FINAL_TYPE(RvFilmWindow, rv_film_window, RV, FILM_WINDOW, AdwWindow)

void rv_film_window_present(RvWindow *parent, gboolean of_depth);
