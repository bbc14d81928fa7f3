/* Descriptors of patches and of whole pictures. */
#pragma once

#include "rv-field.h"

/* At every pixel, Lowe's 4×4 cells of 8 orientations, each cell @cell pixels wide. */
RvField *rv_dense_sift(const RvImage *luminance, int cell);

/* As in Konrad et al.: 4×4 blocks of 9 unsigned orientations. */
RvField *rv_hog(const RvImage *luminance);

/* Oliva and Torralba's: the energy of 4 scales and 8 orientations in 4×4 blocks. */
RvField *rv_gist(const RvImage *luminance);

/* A network's patch features averaged in 4×3 blocks, which keeps the picture's layout. */
RvField *rv_pool_features(const RvImage *features);
