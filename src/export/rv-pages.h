/* Writing drawings as PDF, SVG or PNG. */
#pragma once

#include "rv-error.h"

#include <cairo.h>

typedef struct {
    cairo_surface_t *const *pages; /* NULL-terminated recordings. Only a PDF can hold several. */
    double width, height;          /* In points. */
} RvPages;

/* On white, in the kind of file that the ending names. */
gboolean rv_pages_write(const RvPages *figure, const char *path, gboolean overwrite, GError **error);
