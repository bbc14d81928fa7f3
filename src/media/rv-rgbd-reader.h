/* A photo or a video whose left half is colour, and whose right half is depth, white near. */
#pragma once

#include "rv-reader.h"

/* Takes @whole, also if it fails. */
RvReader *rv_rgbd_reader_new(RvReader *whole, GError **error);
