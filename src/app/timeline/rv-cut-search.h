/* Looks through a whole video in the background for its cuts, dissolves and fades. */
#pragma once

#include "rv-measured-script.h"

#include <gtk/gtk.h>

typedef struct RvCutSearch RvCutSearch;

/* It tells @script what it finds, for as long as @widget is in a window. */
RvCutSearch *rv_cut_search_start(const RvPlan *plan, RvMeasuredScript *script, GtkWidget *widget);
void rv_cut_search_stop(RvCutSearch *scan);
/* The scan gives way while the preview works. */
void rv_cut_search_set_paused(RvCutSearch *scan, gboolean paused);
