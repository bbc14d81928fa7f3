/* The MATLAB files of the two data sets that Jeong et al. use. Errors name the file. */
#pragma once

#include "rv-error.h"
#include "rv-picture.h"

/* Distances in metres, on the laser's coarse grid. */
RvImage *rv_make3d_read(const char *path, GError **error);

/* NYU Depth's labelled file, which is read one scene at a time. */
typedef struct RvNyu RvNyu;

/* @count receives the number of its scenes. */
RvNyu *rv_nyu_open(const char *path, int *count, GError **error);
void rv_nyu_close(RvNyu *nyu);

/* The white border of the Kinect's pictures is cut from both. */
gboolean rv_nyu_read(RvNyu *nyu, int index, RvPicture **picture, RvImage **distance, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvNyu, rv_nyu_close)
