/* The depth that phones store inside a photo: a HEIC's depth image, or GDepth and Dynamic Depth in a JPEG. */
#pragma once

#include "rv-photo.h"

/* Upright, of the shape of @photo, and growing with 1 / distance. NULL if there is none. Adds to the traits
 * of @facts. */
RvImage *rv_photo_find_depth(GBytes *file, const RvPicture *photo, RvPhotoFacts *facts);
