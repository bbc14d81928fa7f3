/* A bench's scores over its whole set, on the screen and on paper. */
#pragma once

#include "rv-bench.h"

#include <gtk/gtk.h>

/* The table of means. The row @chosen is marked. */
void rv_bench_draw_table(const RvBench *bench, guint chosen, cairo_t *cairo, gpointer widget,
                         graphene_rect_t room);
/* The plots, with the oracle of the row @chosen. */
void rv_bench_draw_plots(const RvBench *bench, guint chosen, cairo_t *cairo, gpointer widget,
                         graphene_rect_t room);
/* As a figure, or if @path ends in .csv as its points. */
gboolean rv_bench_write_plots(const RvBench *bench, guint chosen, const char *path, GError **error);
