/* Depth from OpenEXR files. */
#pragma once

#include "rv-error.h"
#include "rv-image.h"

/* Reads the channel that holds depth: Z, depth.Z or the like where there is one, else Y or green. */
RvImage *rv_exr_read_map(const char *path, GError **error);
