#include "rv-shaper.h"

#include "rv-room.h"
#include "rv-silhouette.h"
#include "rv-statistics.h"

/* In nearness, for an object that is fully rounded. */
static const float cushion_height = 0.25f;
/* The share of an object's height, from the bottom, in which it may touch the ground. */
static const float foot_share = 0.06f;

typedef struct {
    float x, y, level; /* Its centre. */
    float across, down;
} Plane;

static float plane_at(const Plane *plane, int x, int y)
{
    return plane->level + plane->across * ((float)x - plane->x) + plane->down * ((float)y - plane->y);
}

static Plane fit_plane(const RvImage *map, const RvImage *weights)
{
    double n = 1e-9, sx = 0, sy = 0, sz = 0, xx = 0, xy = 0, yy = 0, xz = 0, yz = 0;
    for (int y = 0; y < map->height; y++) {
        for (int x = 0; x < map->width; x++) {
            const double weight = rv_image_row(weights, 0, y)[x], z = rv_image_row(map, 0, y)[x];
            n += weight;
            sx += weight * x;
            sy += weight * y;
            sz += weight * z;
            xx += weight * x * x;
            xy += weight * x * y;
            yy += weight * y * y;
            xz += weight * x * z;
            yz += weight * y * z;
        }
    }
    /* A little more spread keeps the plane level across a single row or column. */
    xx += 1e-3 * n - sx * sx / n;
    yy += 1e-3 * n - sy * sy / n;
    xy -= sx * sy / n;
    xz -= sx * sz / n;
    yz -= sy * sz / n;
    const double determinant = xx * yy - xy * xy;
    return (Plane){(float)(sx / n), (float)(sy / n), (float)(sz / n),
                   (float)((xz * yy - yz * xy) / determinant), (float)((yz * xx - xz * xy) / determinant)};
}

static RvImage *between(const RvImage *distance, float low, float high)
{
    RvImage *weights = rv_image_new_like(distance, 1);
    for (gsize i = 0; i < rv_image_area(distance); i++)
        weights->data[i] = (float)(distance->data[i] > low && distance->data[i] < high);
    return weights;
}

/* What stands before the wall, or lies beyond its end, counts less with each round. */
static Plane fit_surroundings(const RvShaperMaps *maps)
{
    g_autoptr(RvImage) weights = between(maps->distance, -2 * maps->reach, 0);
    Plane plane = fit_plane(maps->rest, weights);
    for (int round = 0; round < 4; round++) {
        for (int y = 0; y < weights->height; y++) {
            for (int x = 0; x < weights->width; x++) {
                float *weight = rv_image_row(weights, 0, y) + x;
                const float miss = rv_image_row(maps->rest, 0, y)[x] - plane_at(&plane, x, y);
                *weight = *weight > 0 ? 1 / (1 + rv_square(miss / 0.01f)) : 0;
            }
        }
        plane = fit_plane(maps->rest, weights);
    }
    return plane;
}

/* How much nearer the ground is than the lowest parts of the object. It is 0 for one that the picture's
 * bottom cuts off, whose feet cannot be seen. */
static float find_gap_to_ground(const RvShaperMaps *maps, const RvImage *shaped)
{
    const RvRect box = rv_silhouette_bounds(maps->distance, 0, 0);
    const int bottom = box.y + box.height - 1;
    const float zone = rv_max(foot_share * (float)box.height, 1.5f);
    float sum = 0, total = 1e-9f;
    for (int x = box.x; x < box.x + box.width; x++) {
        int y = bottom;
        while (y > box.y && rv_image_at(maps->distance, 0, x, y) < 0)
            y--;
        const float weight = rv_max(1 - (float)(bottom - y) / zone, 0);
        sum += weight * (rv_image_at(maps->rest, 0, x, y + 2) - rv_image_at(shaped, 0, x, y));
        total += weight;
    }
    return sum / total * rv_smoothstep(0, maps->reach, (float)(shaped->height - 1 - bottom));
}

static RvSqueeze find_room(const RvImage *shaped, const RvImage *inside, float move, float top)
{
    g_autofree float *values = g_new(float, rv_image_area(shaped));
    gsize count = 0;
    for (gsize i = 0; i < rv_image_area(shaped); i++)
        if (inside->data[i] > 0)
            values[count++] = shaped->data[i];
    return rv_make_room(values, count, move, top);
}

float rv_shaper_apply(const RvShape *shape, const RvShaperMaps *maps, RvImage *offset)
{
    g_autoptr(RvImage) inside = between(maps->distance, 0, INFINITY);
    const Plane own = fit_plane(maps->own, inside), around = shape->attach > 0 ? fit_surroundings(maps) : own;
    const float gain = shape->relief * (1 - shape->flatten) * (1 - shape->attach);
    g_autoptr(RvImage) shaped = rv_image_new_like(offset, 1);
    for (int y = 0; y < offset->height; y++) {
        for (int x = 0; x < offset->width; x++) {
            const gsize i = (gsize)y * offset->width + x;
            const float flattened = rv_mix(own.level, shape->flatten * plane_at(&own, x, y), shape->relief);
            offset->data[i] =
                rv_mix(flattened, plane_at(&around, x, y), shape->attach) + maps->sculpted->data[i];
            shaped->data[i] = gain * maps->own->data[i] + offset->data[i];
        }
    }
    const float to_ground = shape->ground > 0 ? shape->ground * find_gap_to_ground(maps, shaped) : 0;
    const float move =
        shape->shift + rv_mix(to_ground, shape->depth - fit_plane(shaped, inside).level, shape->fix);
    const RvSqueeze squeeze = find_room(shaped, inside, move, maps->top);
    rv_image_rescale(offset, squeeze.gain, squeeze.offset);
    return gain * squeeze.gain;
}

void rv_shaper_sculpt(const RvShape *shape, const RvImage *alpha, RvImage *out)
{
    const RvRect box = rv_silhouette_bounds(alpha, 0.5f, 0), room = rv_silhouette_bounds(alpha, 0.5f, 3);
    if (box.width == 0)
        return;
    for (int y = 0; y < out->height; y++)
        for (int x = 0; x < out->width; x++)
            rv_image_row(out, 0, y)[x] =
                shape->turn * (((float)(x - box.x) + 0.5f) / (float)box.width - 0.5f) +
                shape->lean * (((float)(y - box.y) + 0.5f) / (float)box.height - 0.5f);
    if (shape->round == 0)
        return;
    g_autoptr(RvImage) part = rv_image_cut(alpha, room);
    g_autoptr(RvImage) cushion = rv_silhouette_inflate(part);
    for (int y = 0; y < room.height; y++)
        for (int x = 0; x < room.width; x++)
            rv_image_row(out, 0, room.y + y)[room.x + x] +=
                shape->round * cushion_height * rv_image_row(cushion, 0, y)[x];
}
