#include "rv-geodesic.h"

/* Each pair of sweeps lets a path turn back once more. */
enum { SWEEPS = 6, LINKS = 4 };

static const int steps[LINKS][2] = {{-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

/* The cost from each pixel to each neighbour that comes before it. */
static RvImage *measure_links(const RvImage *colour, RvRect box, const RvTerrain *terrain)
{
    RvImage *links = rv_image_new(box.width, box.height, LINKS);
    for (int link = 0; link < LINKS; link++) {
        const int dx = steps[link][0], dy = steps[link][1];
        const float length = hypotf((float)dx, (float)dy);
        for (int y = -dy; y < box.height; y++) {
            float *row = rv_image_row(links, link, y);
            for (int c = 0; c < colour->channels; c++) {
                const float *here = rv_image_row(colour, c, box.y + y) + box.x;
                const float *there = here + dy * colour->width + dx;
                for (int x = dx < 0; x < box.width - (dx > 0); x++)
                    row[x] = rv_max(row[x], fabsf(here[x] - there[x]));
            }
            for (int x = 0; x < box.width; x++)
                row[x] = length / terrain->reach +
                         rv_max(row[x] - length * terrain->shading, 0) / terrain->contrast;
        }
    }
    return links;
}

static void relax_row(RvImage *cost, const RvImage *links, int y, int direction)
{
    float *row = rv_image_row(cost, 0, y);
    for (int link = LINKS - 1; link >= 0; link--) {
        const int dx = direction * steps[link][0], from_y = y + direction * steps[link][1];
        if (from_y < 0 || from_y >= cost->height)
            continue;
        const float *from = rv_image_row(cost, 0, from_y);
        const float *prices = rv_image_row(links, link, MAX(y, from_y));
        const int first = dx < 0, end = cost->width - (dx > 0);
        if (direction > 0)
            for (int x = first; x < end; x++)
                row[x] = rv_min(row[x], from[x + dx] + prices[x]);
        else
            for (int x = end - 1; x >= first; x--)
                row[x] = rv_min(row[x], from[x + dx] + prices[x + dx]);
    }
}

void rv_geodesic(RvImage *cost, const RvImage *colour, RvRect box, const RvTerrain *terrain)
{
    g_autoptr(RvImage) links = measure_links(colour, box, terrain);
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int i = 0; i < cost->height; i++)
            relax_row(cost, links, sweep % 2 ? cost->height - 1 - i : i, sweep % 2 ? -1 : 1);
}
