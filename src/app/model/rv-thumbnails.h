/* Small pictures of the frames of a document's video, made one at a time as they are asked for.
 *
 * Signal: "ready", when it is worth asking again. */
#pragma once

#include "rv-preview.h"

#define RV_TYPE_THUMBNAILS (rv_thumbnails_get_type())
G_DECLARE_FINAL_TYPE(RvThumbnails, rv_thumbnails, RV, THUMBNAILS, GObject)

/* It gives way while @preview works. */
RvThumbnails *rv_thumbnails_new(RvPreview *preview);
/* NULL if it has not been made yet, or cannot be. */
const RvPicture *rv_thumbnails_get(RvThumbnails *self, int frame);
