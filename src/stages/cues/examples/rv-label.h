/* Depth for a library's plain photos. */
#pragma once

#include "rv-settings.h"

/* The network's nearness, with the model that @settings name. */
RvImage *rv_label_photo(const RvSettings *settings, const RvPicture *photo, GError **error);
