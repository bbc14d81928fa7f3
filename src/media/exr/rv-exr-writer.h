/* The part of writing an EXR that needs the C++ library. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

#include "rv-exr-contents.h"

/* Gives the library's own words in @cause if it fails. */
gboolean rv_exr_writer_write(const char *path, const RvExrContents *contents, char **cause);

G_END_DECLS
