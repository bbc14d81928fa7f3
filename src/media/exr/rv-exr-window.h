/* An EXR's channels as a viewer shows them: its data window, placed in its display window. */
#pragma once

#include "rv-error.h"
#include "rv-exr-file.h"

/* Fails with the library's words inside the product's own. */
RvExrFile *rv_exr_open(const char *path, GError **error);

/* Interleaved, as rv_exr_file_read() takes them, with 0 outside the data. @width and @height receive the
 * size of the window @shown. */
float *rv_exr_read_shown(RvExrFile *file, const RvExrChannel *const *channels, int count, RvExrWindow shown,
                         int *width, int *height, GError **error);
