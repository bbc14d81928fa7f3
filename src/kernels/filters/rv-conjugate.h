/* Solving a symmetric, positive definite system with an unknown for each pixel. */
#pragma once

#include "rv-image.h"

/* Sets @out to the system's matrix times @in. */
typedef void (*RvMultiplyFunc)(const void *system, const float *in, float *out);

/* Brings @map closer to what the matrix takes to @sums. */
void rv_conjugate_gradients(RvMultiplyFunc multiply, const void *system, const float *sums, RvImage *map,
                            int iterations);
