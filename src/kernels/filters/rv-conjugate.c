#include "rv-conjugate.h"

#include "rv-statistics.h"

void rv_conjugate_gradients(RvMultiplyFunc multiply, const void *system, const float *sums, RvImage *map,
                            int iterations)
{
    const gsize area = rv_image_area(map);
    g_autoptr(RvImage) work = rv_image_new_like(map, 3);
    float *residual = work->data, *direction = residual + area, *product = direction + area;
    multiply(system, map->data, product);
    for (gsize i = 0; i < area; i++)
        direction[i] = residual[i] = sums[i] - product[i];
    float left = rv_dot(residual, residual, area);
    for (int iteration = 0; iteration < iterations && left > 1e-10f; iteration++) {
        multiply(system, direction, product);
        const float length = left / rv_dot(direction, product, area), before = left;
        for (gsize i = 0; i < area; i++) {
            map->data[i] += length * direction[i];
            residual[i] -= length * product[i];
        }
        left = rv_dot(residual, residual, area);
        for (gsize i = 0; i < area; i++)
            direction[i] = residual[i] + left / before * direction[i];
    }
}
