#include "rv-logos.h"

#include "rv-blobs.h"
#include "rv-filters.h"
#include "rv-silhouette.h"
#include "rv-statistics.h"

enum { FEWEST_FRAMES = 5, FEWEST_EDGE_PIXELS = 60, GRADIENTS = 6 };

static const float least_edge = 0.03f, least_change = 0.06f;

static gboolean is_edge(const RvImage *edges, int x, int y)
{
    for (int c = 0; c < GRADIENTS; c++)
        if (rv_image_row(edges, c, y)[x] != 0)
            return TRUE;
    return FALSE;
}

/* Fills the two channels of @edges with the mean gradient of @channel, where every frame has much of it. */
static void find_lasting_edges(const RvImage *const *frames, int count, int channel, float *edges)
{
    const gsize area = rv_image_area(frames[0]);
    g_autoptr(GPtrArray) gradients = g_ptr_array_new_with_free_func((GDestroyNotify)rv_image_unref);
    for (int f = 0; f < count; f++) {
        RvImage *gradient = rv_gradient(frames[f], channel);
        g_ptr_array_add(gradients, gradient);
        for (gsize i = 0; i < 2 * area; i++)
            edges[i] += gradient->data[i] / (float)count;
    }
    for (gsize i = 0; i < area; i++) {
        const float across = edges[i], down = edges[area + i], squared = across * across + down * down;
        gboolean lasts = squared > rv_square(least_edge);
        for (int f = 0; f < count && lasts; f++) {
            const float *own = ((const RvImage *)gradients->pdata[f])->data;
            lasts = own[i] * across + own[area + i] * down > 0.25f * squared &&
                    fabsf(own[i] * down - own[area + i] * across) < 0.5f * squared;
        }
        if (!lasts)
            edges[i] = edges[area + i] = 0;
    }
}

/* The RvBlobs of edges that lie close together. */
static GArray *group_edges(const RvImage *edges)
{
    g_autoptr(RvImage) strength = rv_image_new_like(edges, 1);
    for (int y = 0; y < edges->height; y++)
        for (int x = 0; x < edges->width; x++)
            rv_image_row(strength, 0, y)[x] = (float)is_edge(edges, x, y);
    g_autoptr(RvImage) density = rv_gaussian(strength, rv_image_length(strength, 0.6f));
    g_autofree int *numbers = g_new0(int, rv_image_area(edges));
    return rv_find_blobs(density, 0.07f, numbers);
}

/* Edges that lie along a camera's pan last too, but they all run one way. */
static gboolean has_edges_all_round(const RvImage *edges, RvRect box)
{
    float xx = 0, xy = 0, yy = 0;
    int count = 0;
    for (int y = box.y; y < box.y + box.height; y++) {
        for (int x = box.x; x < box.x + box.width; x++) {
            count += is_edge(edges, x, y);
            for (int c = 0; c < GRADIENTS; c += 2) {
                const float across = rv_image_row(edges, c, y)[x], down = rv_image_row(edges, c + 1, y)[x];
                xx += across * across;
                xy += across * down;
                yy += down * down;
            }
        }
    }
    return count >= FEWEST_EDGE_PIXELS && xx * yy - xy * xy > 0.13f * rv_square(xx + yy);
}

static gboolean changes_all_round(const RvImage *const *frames, int count, RvRect box)
{
    const RvRect around = rv_rect_grow(box, rv_round(rv_image_length(frames[0], 2)), frames[0]);
    int changing = 0;
    for (int y = around.y; y < around.y + around.height; y++) {
        for (int x = around.x; x < around.x + around.width; x++) {
            float low = 1, high = 0;
            for (int f = 0; f < count; f++) {
                low = rv_min(low, rv_image_row(frames[f], 1, y)[x]);
                high = rv_max(high, rv_image_row(frames[f], 1, y)[x]);
            }
            changing += high - low > least_change &&
                        (x < box.x || y < box.y || x >= box.x + box.width || y >= box.y + box.height);
        }
    }
    return 10 * changing > 6 * (around.width * around.height - box.width * box.height);
}

/* What is fixed to the camera reaches the border, and what the camera follows is near the middle. */
static gboolean has_a_logos_place(RvRect box, const RvImage *size)
{
    const RvRegion r = rv_rect_region(box, size->width, size->height);
    return r.left > 0 && r.top > 0 && r.right < 1 && r.bottom < 1 && r.right - r.left < 0.4f &&
           r.bottom - r.top < 0.3f && (r.right < 0.3f || r.left > 0.7f || r.bottom < 0.3f || r.top > 0.7f);
}

void rv_learn_logos(const RvImage *const *frames, int count, GArray *logos)
{
    if (count < FEWEST_FRAMES)
        return;
    g_autoptr(RvImage) edges = rv_image_new_like(frames[0], GRADIENTS);
    for (int c = 0; c < 3; c++)
        find_lasting_edges(frames, count, c, rv_image_plane(edges, 2 * c));
    g_autoptr(GArray) groups = group_edges(edges);
    g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(RvRect));
    int others = 0;
    for (guint i = 0; i < groups->len; i++) {
        const RvBlob *group = &g_array_index(groups, RvBlob, i);
        if (!has_edges_all_round(edges, group->box))
            continue;
        if (has_a_logos_place(group->box, edges) && changes_all_round(frames, count, group->box))
            g_array_append_val(boxes, group->box);
        else
            others += group->area;
    }
    /* Before a camera that stands still, much else lasts too. */
    for (guint i = 0; i < boxes->len && (float)others < 0.05f * (float)rv_image_area(edges); i++) {
        const RvRect box = g_array_index(boxes, RvRect, i);
        const RvPatch logo = {.image = rv_image_cut(edges, box),
                              .place = rv_rect_region(box, edges->width, edges->height)};
        g_array_append_val(logos, logo);
    }
}

static gboolean shows(const RvImage *edges, const RvImage *colour)
{
    float shared = 0, expected = 0;
    for (int c = 0; c < 3; c++) {
        g_autoptr(RvImage) gradient = rv_gradient(colour, c);
        const float *own = rv_image_plane(edges, 2 * c);
        shared += rv_dot(gradient->data, own, 2 * rv_image_area(edges));
        expected += rv_dot(own, own, 2 * rv_image_area(edges));
    }
    return shared > 0.25f * expected;
}

/* On how many of its four sides each pixel has an edge. */
static RvImage *enclose(const RvImage *edges)
{
    RvImage *sides = rv_image_new_like(edges, 1);
    for (int way = 0; way < 4; way++) {
        const gboolean is_across = way < 2;
        const int lines = is_across ? edges->height : edges->width;
        const int length = is_across ? edges->width : edges->height;
        for (int line = 0; line < lines; line++) {
            gboolean has_met = FALSE;
            for (int step = 0; step < length; step++) {
                const int along = way % 2 ? step : length - 1 - step;
                const int x = is_across ? along : line;
                const int y = is_across ? line : along;
                has_met |= is_edge(edges, x, y);
                rv_image_row(sides, 0, y)[x] += (float)has_met;
            }
        }
    }
    return sides;
}

void rv_find_logo(const RvPatch *logo, const RvImage *colour, RvImage *mask, GArray *places)
{
    const RvRect box = {rv_round(logo->place.left * (float)colour->width),
                        rv_round(logo->place.top * (float)colour->height), logo->image->width,
                        logo->image->height};
    g_autoptr(RvImage) seen = rv_image_cut(colour, box);
    if (!shows(logo->image, seen))
        return;
    g_autoptr(RvImage) sides = enclose(logo->image);
    g_autoptr(RvImage) distance = rv_silhouette_distance(sides, 2.5f);
    for (int y = 0; y < box.height; y++)
        for (int x = 0; x < box.width; x++)
            if (rv_image_row(distance, 0, y)[x] > -1.5f)
                rv_image_row(mask, 0, box.y + y)[box.x + x] = 1;
    rv_add_place(places, box);
}
