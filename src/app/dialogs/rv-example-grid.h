/* Shows a library's examples in a grid. Pictures are read only for the tiles in view. */
#pragma once

#include "rv-library.h"

#include <gtk/gtk.h>

/* @examples is a listing of the library in @folder. */
void rv_example_grid_fill(GtkGridView *grid, const char *folder, GPtrArray *examples);

/* Of RvExampleId. */
GArray *rv_example_grid_get_selected(GtkGridView *grid);

/* An example's depth in the default colours, black where it is unknown. */
RvPicture *rv_example_paint_depth(const RvExample *example, int width, int height);
