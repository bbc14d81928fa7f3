#include "rv-drawing.h"

#include "rv-filters.h"

RvImage *rv_drawing_ground(const RvImage *colour)
{
    g_autoptr(RvImage) grey = rv_luminance(colour);
    RvImage *ground = rv_image_new_like(colour, 3);
    for (int c = 0; c < 3; c++)
        for (gsize i = 0; i < rv_image_area(grey); i++)
            rv_image_plane(ground, c)[i] = 0.35f * (grey->data[i] + rv_image_plane(colour, c)[i]);
    return ground;
}

void rv_drawing_line(RvImage *sketch, RvPoint from, RvPoint to, float radius, RvInk ink)
{
    const float width = (float)sketch->width;
    const float height = (float)sketch->height;
    const float reach = rv_image_length(sketch, radius) + 0.5f;
    const float x0 = from.x * width - 0.5f;
    const float y0 = from.y * height - 0.5f;
    const float dx = (to.x - from.x) * width;
    const float dy = (to.y - from.y) * height;
    const int left = (int)rv_clamp(x0 + rv_min(dx, 0) - reach, 0, width);
    const int right = (int)rv_clamp(x0 + rv_max(dx, 0) + reach + 1, 0, width);
    const int top = (int)rv_clamp(y0 + rv_min(dy, 0) - reach, 0, height);
    const int bottom = (int)rv_clamp(y0 + rv_max(dy, 0) + reach + 1, 0, height);
    const float values[] = {ink.red, ink.green, ink.blue}, squared_length = dx * dx + dy * dy + 1e-9f;
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            const float u = (float)x - x0;
            const float v = (float)y - y0;
            const float along = rv_clamp((u * dx + v * dy) / squared_length, 0, 1);
            const float cover =
                rv_min(reach - sqrtf(rv_square(u - along * dx) + rv_square(v - along * dy)), 1);
            for (int c = 0; c < 3 && cover > 0; c++)
                rv_image_row(sketch, c, y)[x] = rv_mix(rv_image_row(sketch, c, y)[x], values[c], cover);
        }
    }
}

void rv_drawing_ring(RvImage *sketch, RvPoint centre, float radius, RvInk ink)
{
    enum { SIDES = 24 };
    const float wide = rv_image_length(sketch, radius) / (float)sketch->width;
    const float high = rv_image_length(sketch, radius) / (float)sketch->height;
    RvPoint last = {centre.x + wide, centre.y};
    for (int side = 1; side <= SIDES; side++) {
        const float angle = 2 * RV_PI * (float)side / SIDES;
        const RvPoint next = {centre.x + wide * cosf(angle), centre.y + high * sinf(angle)};
        rv_drawing_line(sketch, last, next, 0.2f, ink);
        last = next;
    }
}

void rv_drawing_arrow(RvImage *sketch, RvPoint from, RvPoint to, RvInk ink)
{
    const float aspect = (float)sketch->width / (float)sketch->height, dx = to.x - from.x, dy = to.y - from.y;
    rv_drawing_line(sketch, from, to, 0.35f, ink);
    for (int side = -1; side <= 1; side += 2)
        rv_drawing_line(sketch, to,
                        (RvPoint){to.x - 0.25f * dx + 0.15f * (float)side * dy / aspect,
                                  to.y - 0.25f * dy - 0.15f * (float)side * dx * aspect},
                        0.35f, ink);
}
