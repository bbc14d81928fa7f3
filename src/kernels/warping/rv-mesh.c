#include "rv-mesh.h"

enum { MOST_POINTS = 200000 };

static const float half_angle = 25 * RV_PI / 180, nearest = 1, farthest = 8, torn_step = 0.06f;

static void add_point(RvMesh *mesh, const RvImage *map, gboolean is_sphere, float u, float v, float nearness)
{
    const float distance = 1 / rv_mix(1 / farthest, 1 / nearest, nearness);
    const float scale = 2 * distance * tanf(half_angle) / (float)MAX(map->width, map->height);
    const float around = 2 * RV_PI * (u - 0.5f), ring = distance * sinf(RV_PI * v);
    const float flat[] = {scale * (float)map->width * (u - 0.5f), scale * (float)map->height * (0.5f - v),
                          -distance};
    const float round[] = {ring * sinf(around), distance * cosf(RV_PI * v), -ring * cosf(around)};
    g_array_append_vals(mesh->points, is_sphere ? round : flat, 3);
    g_array_append_vals(mesh->places, (const float[]){u, v}, 2);
}

static void add_triangle(RvMesh *mesh, const float *nearness, guint32 a, guint32 b, guint32 c)
{
    const float high = rv_max(nearness[a], rv_max(nearness[b], nearness[c]));
    const float low = rv_min(nearness[a], rv_min(nearness[b], nearness[c]));
    if (high - low < torn_step)
        g_array_append_vals(mesh->triangles, (const guint32[]){a, b, c}, 3);
}

RvMesh rv_mesh_of(const RvImage *nearness, gboolean is_sphere)
{
    int across = nearness->width, down = nearness->height;
    rv_fit_area(&across, &down, MOST_POINTS);
    across = MAX(across, 64);
    down = MAX(down, 64);
    RvMesh mesh = {g_array_new(FALSE, FALSE, sizeof(float)), g_array_new(FALSE, FALSE, sizeof(float)),
                   g_array_new(FALSE, FALSE, sizeof(guint32))};
    g_autoptr(RvImage) grid = rv_image_new(across, down, 1);
    for (int y = 0; y < down; y++) {
        for (int x = 0; x < across; x++) {
            const float u = (float)x / (float)(across - 1), v = (float)y / (float)(down - 1);
            rv_image_row(grid, 0, y)[x] = rv_image_sample(nearness, 0, u * (float)nearness->width - 0.5f,
                                                          v * (float)nearness->height - 0.5f);
            add_point(&mesh, nearness, is_sphere, u, v, rv_image_row(grid, 0, y)[x]);
        }
    }
    for (int y = 0; y + 1 < down; y++) {
        for (int x = 0; x + 1 < across; x++) {
            const guint32 corner = y * across + x;
            add_triangle(&mesh, grid->data, corner, corner + across, corner + 1);
            add_triangle(&mesh, grid->data, corner + 1, corner + across, corner + across + 1);
        }
    }
    return mesh;
}

void rv_mesh_clear(RvMesh *mesh)
{
    g_array_unref(mesh->points);
    g_array_unref(mesh->places);
    g_array_unref(mesh->triangles);
}
