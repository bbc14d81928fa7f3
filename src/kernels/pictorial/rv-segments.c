#include "rv-segments.h"

#include "rv-filters.h"

typedef struct {
    float step;
    int from, to;
} Link;

typedef struct {
    int parent, area;
    float largest_step;
} Tree;

static int compare_links(gconstpointer a, gconstpointer b)
{
    return (((const Link *)a)->step > ((const Link *)b)->step) -
           (((const Link *)a)->step < ((const Link *)b)->step);
}

/* A blurred outline would become a thin segment of its own, so each pixel on one takes a calm neighbour's
 * colour. */
static RvImage *harden_edges(const RvImage *colour)
{
    g_autoptr(RvImage) unrest = rv_image_new_like(colour, 1);
    for (int c = 0; c < 3; c++) {
        g_autoptr(RvImage) gradient = rv_gradient(colour, c);
        g_autoptr(RvImage) slope = rv_magnitude(gradient);
        for (gsize i = 0; i < rv_image_area(slope); i++)
            unrest->data[i] += slope->data[i];
    }
    RvImage *hard = rv_image_new_like(colour, 3);
    for (int y = 0; y < colour->height; y++) {
        for (int x = 0; x < colour->width; x++) {
            float least = INFINITY;
            for (int around = 0; around < 49; around++) {
                const int u = x + around % 7 - 3, v = y + around / 7 - 3;
                float cost = 4 * rv_image_at(unrest, 0, u, v) + 0.002f * (float)(ABS(u - x) + ABS(v - y));
                for (int c = 0; c < 3; c++)
                    cost += fabsf(rv_image_at(colour, c, u, v) - rv_image_row(colour, c, y)[x]);
                for (int c = 0; c < 3 && cost < least; c++)
                    rv_image_row(hard, c, y)[x] = rv_image_at(colour, c, u, v);
                least = rv_min(least, cost);
            }
        }
    }
    return hard;
}

static GArray *sort_links(const RvImage *colour)
{
    GArray *links = g_array_new(FALSE, FALSE, sizeof(Link));
    const int area = (int)rv_image_area(colour);
    for (int from = 0; from < area; from++) {
        for (int down = 0; down < 2; down++) {
            Link link = {.from = from, .to = from + (down ? colour->width : 1)};
            if (link.to >= area || (!down && link.to % colour->width == 0))
                continue;
            for (int c = 0; c < 3; c++)
                link.step += rv_square(rv_image_plane(colour, c)[from] - rv_image_plane(colour, c)[link.to]);
            link.step = RV_LEVELS * sqrtf(link.step);
            g_array_append_val(links, link);
        }
    }
    g_array_sort(links, compare_links);
    return links;
}

static int root_of(Tree *trees, int pixel)
{
    while (trees[pixel].parent != pixel)
        pixel = trees[pixel].parent = trees[trees[pixel].parent].parent;
    return pixel;
}

static void grow(Tree *trees, const GArray *links, float coarseness, int least_area)
{
    for (guint i = 0; i < links->len; i++) {
        const Link *link = &g_array_index(links, Link, i);
        Tree *a = &trees[root_of(trees, link->from)], *b = &trees[root_of(trees, link->to)];
        const float allowed = rv_min(a->largest_step + coarseness / (float)a->area,
                                     b->largest_step + coarseness / (float)b->area);
        if (a == b || (link->step > allowed && MIN(a->area, b->area) >= least_area))
            continue;
        b->parent = a->parent;
        a->area += b->area;
        a->largest_step = link->step;
    }
}

static void describe(RvSegments *found, const RvImage *colour)
{
    for (int y = 0, i = 0; y < found->height; y++) {
        for (int x = 0; x < found->width; x++, i++) {
            RvSegment *s = &found->segments[found->labels[i]];
            const float share = 1 / ++s->area, dx = (float)x - s->x, dy = (float)y - s->y;
            s->x += share * dx;
            s->y += share * dy;
            s->xx = (1 - share) * (s->xx + share * dx * dx);
            s->xy = (1 - share) * (s->xy + share * dx * dy);
            s->yy = (1 - share) * (s->yy + share * dy * dy);
            for (int c = 0; c < 3; c++)
                s->colour[c] = rv_mix(s->colour[c], rv_image_plane(colour, c)[i], share);
            s->at_frame += x == 0 || y == 0 || x == found->width - 1 || y == found->height - 1;
        }
    }
}

RvSegments *rv_segments_find(const RvImage *colour, float coarseness, int least_area)
{
    const int area = (int)rv_image_area(colour);
    g_autoptr(RvImage) hard = harden_edges(colour);
    g_autoptr(GArray) links = sort_links(hard);
    g_autofree Tree *trees = g_new0(Tree, area);
    for (int i = 0; i < area; i++)
        trees[i] = (Tree){.parent = i, .area = 1};
    grow(trees, links, coarseness, 0);
    grow(trees, links, -G_MAXFLOAT, least_area);

    RvSegments *found = g_new(RvSegments, 1);
    *found = (RvSegments){.width = colour->width, .height = colour->height, .labels = g_new0(int, area)};
    for (int i = 0; i < area; i++)
        if (trees[i].parent == i)
            found->labels[i] = found->count++;
    for (int i = 0; i < area; i++)
        found->labels[i] = found->labels[root_of(trees, i)];
    found->segments = g_new0(RvSegment, found->count);
    describe(found, colour);
    return found;
}

void rv_segments_free(RvSegments *segments)
{
    g_free(segments->labels);
    g_free(segments->segments);
    g_free(segments);
}

float rv_segments_contrast(const RvSegment *a, const RvSegment *b)
{
    return RV_LEVELS * sqrtf(rv_square(a->colour[0] - b->colour[0]) + rv_square(a->colour[1] - b->colour[1]) +
                             rv_square(a->colour[2] - b->colour[2]));
}

RvImage *rv_segments_paint(const RvSegments *segments, const float *values)
{
    RvImage *map = rv_image_new(segments->width, segments->height, 1);
    for (gsize i = 0; i < rv_image_area(map); i++)
        map->data[i] = values[segments->labels[i]];
    return map;
}
