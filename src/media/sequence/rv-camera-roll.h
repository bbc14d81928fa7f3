/* Whether numbered pictures are a video's frames. Cameras, messengers and people number their photos too. */
#pragma once

#include "rv-inventory.h"
#include "rv-numbering.h"

/* By a camera's kind of name, or by the date taken in the @inventory of a JPEG. That may be NULL. */
gboolean rv_is_camera_photo(const char *path, const RvInventory *inventory);
/* Whether it has several pictures, and few gaps between their numbers. */
gboolean rv_series_is_dense(const RvSeries *series);
/* Whether it is dense, is not from a camera, and its neighbours look alike. It decodes a few of them. */
gboolean rv_series_is_footage(const RvSeries *series);
/* Fails if @path is a folder whose numbered pictures are a camera's photos. */
gboolean rv_check_not_camera_roll(const char *path, GError **error);
