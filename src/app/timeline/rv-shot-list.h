/* A video's shots, each with its picture, its grade and its trouble. A click goes to one, and grades are
 * copied between them. */
#pragma once

#include "rv-thumbnails.h"

#include <adwaita.h>

#define RV_TYPE_SHOT_LIST (rv_shot_list_get_type())
G_DECLARE_FINAL_TYPE(RvShotList, rv_shot_list, RV, SHOT_LIST, AdwBin)

void rv_shot_list_bind(RvShotList *self, RvPreview *preview, RvThumbnails *thumbnails);
