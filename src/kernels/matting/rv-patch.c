#include "rv-patch.h"

RV_VECTORISED void rv_patch_row(const RvPatch *patch, int channel, int width, int height, int y, float *row)
{
    const RvImage *image = patch->image;
    const RvRegion place = patch->place;
    const float down = (((float)y + 0.5f) / (float)height - place.top) / (place.bottom - place.top);
    const float level = rv_clamp(down * (float)image->height - 0.5f, 0, (float)(image->height - 1));
    const float *upper = rv_image_row(image, channel, (int)level);
    const float *lower = rv_image_row(image, channel, MIN((int)level + 1, image->height - 1));
    const int cells = image->width;
    g_autofree float *line = g_new(float, cells + 1);
    for (int x = 0; x < cells; x++)
        line[x] = rv_mix(upper[x], lower[x], level - floorf(level));
    line[cells] = line[cells - 1];

    const RvRect area = rv_region_pixels(place, width, height);
    const float step = (float)cells / ((place.right - place.left) * (float)width);
    const float start = (0.5f - place.left * (float)width) * step - 0.5f, last = (float)(cells - 1);
    for (int x = area.x; x < area.x + area.width; x++) {
        const float at = rv_clamp(start + step * (float)x, 0, last);
        row[x] = rv_mix(line[(int)at], line[(int)at + 1], at - (float)(int)at);
    }
}
