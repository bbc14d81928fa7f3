/* The two kinds of JPEG file that hold a stereo pair. */
#pragma once

#include "rv-picture-file.h"

/* Side by side, with the right eye on the left. */
gboolean rv_jps_write(const RvPicture *left, const RvPicture *right, RvFileOptions options, const char *path,
                      gboolean overwrite, GError **error);
/* Two whole pictures and an index, as in CIPA DC-007. */
gboolean rv_mpo_write(const RvPicture *left, const RvPicture *right, RvFileOptions options, const char *path,
                      gboolean overwrite, GError **error);
