/* Writing OpenEXR files. */
#pragma once

#include "rv-exr-contents.h"
#include "rv-picture.h"

/* An array of RvExrPlane that owns their names. */
GArray *rv_exr_planes_new(void);
/* Adds the channels of @picture, which must hold linear floats, with @prefix before their names. */
void rv_exr_planes_add_picture(GArray *planes, const RvPicture *picture, const char *prefix,
                               gboolean with_alpha);

gboolean rv_exr_write(const RvExrContents *contents, const char *path, gboolean overwrite, GError **error);
