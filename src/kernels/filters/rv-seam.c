#include "rv-seam.h"

/* Blurs down the column, by a box of that radius. */
static void widen(const float *steps, int count, int radius, float *out)
{
    double sum = 0;
    for (int y = -radius; y < radius; y++)
        sum += steps[rv_clamp_index(y, count)];
    for (int y = 0; y < count; y++) {
        sum += steps[rv_clamp_index(y + radius, count)];
        out[y] = (float)(sum / (2 * radius + 1));
        sum -= steps[rv_clamp_index(y - radius, count)];
    }
}

void rv_close_seam(RvImage *map)
{
    const int last = map->width - 1, height = map->height, reach = MAX(map->width / 6, 1);
    g_autofree float *steps = g_new0(float, height);
    g_autofree float *once = g_new0(float, height);
    g_autofree float *twice = g_new0(float, height);
    for (int y = 0; y < height; y++)
        steps[y] = rv_image_row(map, 0, y)[last] - rv_image_row(map, 0, y)[0];
    for (int x = 0; x < reach; x++) {
        widen(steps, height, x / 2, once);
        widen(once, height, (x + 1) / 2, twice);
        const float share = 0.5f * rv_smoothstep((float)reach, 0, (float)x);
        for (int y = 0; y < height; y++) {
            float *row = rv_image_row(map, 0, y);
            row[x] = rv_clamp(row[x] + share * twice[y], 0, 1);
            row[last - x] = rv_clamp(row[last - x] - share * twice[y], 0, 1);
        }
    }
}
