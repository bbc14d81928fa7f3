/* Looks through a whole video in the background for its cuts, dissolves and fades. */
#pragma once

#include "rv-film-script.h"

#include <gtk/gtk.h>

typedef struct RvFilmScan RvFilmScan;

/* It tells @script what it finds, for as long as @widget is in a window. */
RvFilmScan *rv_film_scan_start(const RvPlan *plan, RvFilmScript *script, GtkWidget *widget);
void rv_film_scan_stop(RvFilmScan *scan);
/* The scan gives way while the preview works. */
void rv_film_scan_set_paused(RvFilmScan *scan, gboolean paused);
