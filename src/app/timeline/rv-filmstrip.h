/* A video along a line: thumbnails, cuts, fades, the in and out points, and what is cached. A cut is dragged
 * by its handle at the top. */
#pragma once

#include "rv-idle-work.h"
#include "rv-thumbnails.h"

#include <gtk/gtk.h>

#define RV_TYPE_FILMSTRIP (rv_filmstrip_get_type())
G_DECLARE_FINAL_TYPE(RvFilmstrip, rv_filmstrip, RV, FILMSTRIP, GtkDrawingArea)

void rv_filmstrip_bind(RvFilmstrip *self, RvPreview *preview, RvIdleWork *idle_work, RvThumbnails *thumbnails,
                       GtkAdjustment *view);
