/* A video along a line: thumbnails, cuts, fades, the in and out points, and what is cached. A cut is dragged
 * by its handle at the top. */
#pragma once

#include "rv-idle-work.h"
#include "rv-thumbnails.h"

#include <gtk/gtk.h>

#define RV_TYPE_FILM_STRIP (rv_film_strip_get_type())
G_DECLARE_FINAL_TYPE(RvFilmStrip, rv_film_strip, RV, FILM_STRIP, GtkDrawingArea)

void rv_film_strip_bind(RvFilmStrip *self, RvPreview *preview, RvIdleWork *idle_work,
                        RvThumbnails *thumbnails, GtkAdjustment *view);
