/* Light and lens: turns a world into a picture. */
#include "rv-parallel.h"
#include "rv-scene.h"
#include "rv-srgb.h"
#include "rv-statistics.h"
#include "rv-tracer.h"

typedef struct {
    const RvWorld *world;
    const RvTracer *tracer;
    RvVec eye;
    RvAxes axes;
    float focal_pixels, lens_radius;
    int samples;
    RvImage *light, *distance;
} Render;

static RvVec sky_colour(const RvWorld *world, RvVec direction)
{
    const float rise = rv_max(direction.y, 0);
    const RvVec clear = rv_vec_mix(world->horizon, world->zenith, 1 - expf(-4 * rise));
    const float reach = 1.3f / (rise + 0.12f);
    const float density =
        rv_noise(direction.x * reach + world->light_position.x * 0.01f, direction.z * reach, 0.02f);
    const float cloud =
        rv_smoothstep(0.8f - 0.6f * world->cloud_cover, 0.98f - 0.6f * world->cloud_cover, density);
    const float white = 1.7f - 1.3f * density;
    return rv_vec_mix(clear, (RvVec){white, white, white * 1.05f}, cloud * rv_smoothstep(0, 0.08f, rise));
}

static RvVec surface_colour(const RvHit *hit, RvVec point, float footprint)
{
    if (hit->solid->form >= RV_N_SOLIDS)
        return hit->colour;
    const RvVec p = rv_axes_to_local(&hit->solid->axes, rv_vec_sub(point, hit->solid->centre));
    const RvVec n = hit->normal;
    const RvMaterial *material = &hit->solid->material;
    if (fabsf(n.y) > fabsf(n.x) && fabsf(n.y) > fabsf(n.z))
        return rv_material_colour(material, p.x, p.z, footprint);
    return rv_material_colour(material, fabsf(n.x) > fabsf(n.z) ? p.z : p.x, p.y, footprint);
}

static RvVec point_on_ball(float a, float b)
{
    const float y = 2 * a - 1, ring = sqrtf(rv_max(1 - y * y, 0));
    return (RvVec){ring * cosf(2 * RV_PI * b), y, ring * sinf(2 * RV_PI * b)};
}

/* @scatter is a random unit vector, which softens the shadows and samples how open the surroundings are. */
static RvVec shade(const Render *render, RvVec origin, RvVec direction, RvVec scatter)
{
    const RvWorld *world = render->world;
    const RvHit hit = rv_tracer_cast(render->tracer, origin, direction, RV_SKY_DISTANCE);
    if (!hit.solid)
        return sky_colour(world, direction);

    const RvVec normal = rv_axes_to_world(&hit.solid->axes, hit.normal);
    const RvVec point = rv_vec_add(origin, rv_vec_scale(direction, hit.distance));
    const RvVec above = rv_vec_add(point, rv_vec_scale(normal, 0.001f * (1 + hit.distance)));
    const RvVec to_lamp = rv_vec_sub(world->light_position, point);
    const float lamp_distance = sqrtf(rv_vec_dot(to_lamp, to_lamp));
    const RvVec lit = rv_vec_unit(rv_vec_add(rv_vec_unit(to_lamp), rv_vec_scale(scatter, 0.04f)));
    float direct = rv_max(rv_vec_dot(normal, lit), 0);
    if (direct > 0 && rv_tracer_cast(render->tracer, above, lit, 0.9f * lamp_distance).solid)
        direct = 0;

    const float nearby = 0.12f * hit.distance;
    const RvVec around = rv_vec_unit(rv_vec_add(normal, rv_vec_scale(scatter, 0.98f)));
    const float open =
        0.45f + 0.55f * rv_tracer_cast(render->tracer, above, around, nearby).distance / nearby;
    const RvMaterial *material = &hit.solid->material;
    RvVec light =
        rv_vec_add(rv_vec_scale(world->light, direct),
                   rv_vec_scale(world->ambient, open * (0.85f + 0.15f * normal.y + 0.08f * normal.x)));
    light = rv_vec_add(light, (RvVec){material->glow, material->glow, material->glow});

    const float slant = sqrtf(rv_max(fabsf(rv_vec_dot(normal, direction)), 0.02f));
    RvVec colour =
        rv_vec_mul(surface_colour(&hit, point, 0.5f * hit.distance / render->focal_pixels / slant), light);
    if (direct > 0 && material->gloss > 0) {
        const float mirror = rv_max(rv_vec_dot(normal, rv_vec_unit(rv_vec_sub(lit, direction))), 0);
        colour = rv_vec_add(colour, rv_vec_scale(world->light, material->gloss * powf(mirror, 50)));
    }
    return rv_vec_mix(world->horizon, colour, expf(-hit.distance / world->visibility));
}

/* Its length along the camera's axis is 1. */
static RvVec ray_through(const Render *render, float x, float y)
{
    return rv_axes_to_world(&render->axes,
                            (RvVec){(x - 0.5f * (float)render->light->width) / render->focal_pixels,
                                    (0.5f * (float)render->light->height - y) / render->focal_pixels, 1});
}

static RvVec take_sample(const Render *render, int x, int y, int sample)
{
    const float along = ((float)sample + 0.5f) / (float)render->samples;
    const float golden = fmodf(0.125f + 0.618034f * (float)sample, 1), spin = rv_cell_random(x, y);
    const float angle = 2 * RV_PI * (0.381966f * (float)sample + spin);
    const float radius = render->lens_radius * sqrtf(along);
    const RvVec on_lens =
        rv_axes_to_world(&render->axes, (RvVec){radius * cosf(angle), radius * sinf(angle), 0});
    const RvVec in_focus =
        rv_vec_scale(ray_through(render, (float)x + along, (float)y + golden), render->world->camera.focus);
    return shade(render, rv_vec_add(render->eye, on_lens), rv_vec_unit(rv_vec_sub(in_focus, on_lens)),
                 point_on_ball(along, golden + spin));
}

static void render_row(const void *job, int y)
{
    const Render *render = job;
    for (int x = 0; x < render->light->width; x++) {
        RvVec sum = {0};
        for (int sample = 0; sample < render->samples; sample++)
            sum = rv_vec_add(sum, take_sample(render, x, y, sample));
        rv_image_row(render->light, 0, y)[x] = sum.x;
        rv_image_row(render->light, 1, y)[x] = sum.y;
        rv_image_row(render->light, 2, y)[x] = sum.z;
        const RvVec centre = ray_through(render, (float)x + 0.5f, (float)y + 0.5f);
        rv_image_row(render->distance, 0, y)[x] =
            rv_tracer_cast(render->tracer, render->eye, centre, RV_SKY_DISTANCE).distance;
    }
}

RvPicture *rv_world_render(const RvWorld *world, const RvShot *shot, RvImage **distance)
{
    const RvCamera *camera = &world->camera;
    const RvAxes at_rest = rv_axes_new(camera->yaw, camera->pitch, camera->roll);
    g_autoptr(RvTracer) tracer = rv_tracer_new(world->solids);
    g_autoptr(RvImage) light = rv_image_new(shot->width, shot->height, 3);
    *distance = rv_image_new_like(light, 1);
    const Render render = {
        .world = world,
        .tracer = tracer,
        .eye = rv_vec_add(camera->position, rv_axes_to_world(&at_rest, shot->travel)),
        .axes = rv_axes_new(camera->yaw + shot->turn, camera->pitch, camera->roll),
        .focal_pixels = rv_image_length(light, 100 * camera->focal_length),
        .lens_radius = shot->blur / 100 * camera->focus / camera->focal_length,
        .samples = shot->blur > 0 ? 12 : 4,
        .light = light,
        .distance = *distance,
    };
    rv_parallel_rows(shot->height, render_row, &render);

    /* A fixed exposure keeps the frames of a moving camera alike; the shoulder spares the highlights. */
    for (gsize i = 0; i < 3 * rv_image_area(light); i++)
        light->data[i] = rv_srgb_from_linear(1 - expf(-1.7f * light->data[i] / (float)render.samples));
    return rv_picture_from_image(light);
}

void rv_scene_fit_distance(RvImage *distance)
{
    float nearest = INFINITY, farthest = 0;
    for (gsize i = 0; i < rv_image_area(distance); i++) {
        nearest = rv_min(nearest, distance->data[i]);
        farthest = rv_max(farthest, distance->data[i]);
    }
    farthest = rv_min(farthest, 64 * nearest);
    for (gsize i = 0; i < rv_image_area(distance); i++)
        distance->data[i] = rv_min(distance->data[i] / farthest, 1);
}
