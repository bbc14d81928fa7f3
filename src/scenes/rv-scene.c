/* Arranges props, light and a camera for each kind of scene. */
#include "rv-scene.h"

#include "rv-exhibits.h"
#include "rv-illusions.h"

const char *const rv_scene_kind_names[] = {"room",  "corridor", "street", "landscape", "figure", "objects",
                                           "cards", "windows",  "balls",  "giants",    "tunnel", "pyramid",
                                           "plain", "scree",    "hills",  "snow",      "domes",  "ponzo",
                                           "ames",  "mask",     NULL};

RvSceneKind rv_scene_kind_for_seed(guint32 seed)
{
    static const RvSceneKind mix[] = {
        RV_SCENE_ROOM, RV_SCENE_OBJECTS, RV_SCENE_LANDSCAPE, RV_SCENE_FIGURE, RV_SCENE_STREET,
        RV_SCENE_ROOM, RV_SCENE_OBJECTS, RV_SCENE_CORRIDOR,  RV_SCENE_FIGURE, RV_SCENE_ROOM};
    return mix[seed % G_N_ELEMENTS(mix)];
}

static void add_block(RvBuilder *b, RvVec centre, RvVec half_size, RvMaterial material)
{
    rv_builder_place(b, (RvVec){0}, 0, 1);
    rv_builder_add(b, RV_SOLID_BOX, centre, half_size, material);
}

/* Between @least and @most of @prop inside a box of places, at about @scale. */
static void scatter(RvBuilder *b, void (*prop)(RvBuilder *), int least, int most, RvVec low, RvVec high,
                    float scale)
{
    for (int i = rv_draw_int(b, least, most); i > 0; i--) {
        const RvVec place = rv_draw_vec(b, low, high);
        rv_builder_drop(b, place, scale * rv_draw(b, 0.8f, 1.2f));
        prop(b);
    }
}

/* @low and @high bound the yaw, the pitch and the focal length. */
static void aim_camera(RvBuilder *b, RvVec position, RvVec low, RvVec high, float focus)
{
    const RvVec aim = rv_draw_vec(b, low, high);
    b->world->camera = (RvCamera){.position = position,
                                  .yaw = aim.x,
                                  .pitch = aim.y,
                                  .roll = rv_draw(b, -0.04f, 0.04f),
                                  .focal_length = aim.z,
                                  .focus = focus};
}

static void light_indoors(RvBuilder *b, RvVec lamp)
{
    const RvVec warmth = rv_draw_vec(b, (RvVec){0.95f, 0.85f, 0.65f}, (RvVec){1.1f, 1, 1.05f});
    b->world->light_position = lamp;
    b->world->light = rv_vec_scale(warmth, rv_draw(b, 0.3f, 1));
    b->world->ambient = rv_vec_scale(warmth, rv_draw(b, 0.35f, 0.8f));
    b->world->zenith = b->world->horizon = rv_draw_colour(b, 0.3f);
    b->world->visibility = 1000;
}

static void light_outdoors(RvBuilder *b)
{
    RvWorld *world = b->world;
    const float dusk = powf(rv_draw(b, 0, 1), 4), bearing = rv_draw(b, -RV_PI, RV_PI);
    world->cloud_cover = rv_draw(b, 0, 1);
    world->light_position = (RvVec){5000 * sinf(bearing), rv_mix(7000, 900, dusk), 5000 * cosf(bearing)};
    world->light = rv_vec_scale(rv_vec_mix((RvVec){1.7f, 1.6f, 1.45f}, (RvVec){1.5f, 0.8f, 0.4f}, dusk),
                                1.1f - rv_square(world->cloud_cover));
    world->ambient = rv_vec_scale((RvVec){0.55f, 0.6f, 0.7f}, 1 - 0.5f * dusk + 0.4f * world->cloud_cover);
    world->zenith =
        rv_vec_mix((RvVec){0.04f, 0.17f, 0.65f}, (RvVec){0.7f, 0.8f, 1}, rv_square(rv_draw(b, 0, 1)));
    world->horizon = rv_vec_mix((RvVec){0.6f, 0.75f, 0.95f}, (RvVec){1.2f, 0.55f, 0.25f}, dusk);
    world->visibility = 400 * powf(15, rv_draw(b, 0, 1));
}

/* One wall with its doors, windows and pictures. It runs @length each way from the builder's place. */
static void add_wall(RvBuilder *b, float length, float height, RvMaterial paint)
{
    rv_builder_add(b, RV_SOLID_BOX, (RvVec){0, height / 2, 0.1f}, (RvVec){length, height / 2, 0.1f}, paint);
    const RvMaterial trim = rv_draw_material(b, 2);
    rv_builder_add(b, RV_SOLID_BOX, (RvVec){0, 0.05f, 0}, (RvVec){length, 0.05f, 0.015f}, trim);
    for (int i = rv_draw_int(b, 0, 1 + (int)length); i > 0; i--) {
        RvVec centre = rv_draw_vec(b, (RvVec){-length, 1.3f, 0}, (RvVec){length, 1.8f, 0});
        RvVec half = rv_draw_vec(b, (RvVec){0.2f, 0.2f, 0.01f}, (RvVec){0.7f, 0.6f, 0.04f});
        RvMaterial material = rv_draw_material(b, 0.9f);
        if (rv_draw_chance(b, 0.3f)) {
            centre.y = half.y = 1.02f;
            half.x = 0.45f;
            material = trim;
        } else if (rv_draw_chance(b, 0.3f)) {
            material = rv_draw_surface(b, RV_PATTERN_TILES, (RvVec){0.8f, 0.9f, 1}, 0.5f);
            material.glow = 1.2f;
        }
        rv_builder_add(b, RV_SOLID_BOX, centre, half, material);
    }
}

/* A closed box from x = -size.x to size.x and z = -1 to size.z, with furniture along its walls. */
static void add_interior(RvBuilder *b, RvVec size, int most_on_a_wall)
{
    const RvVec pale = rv_vec_mix(rv_draw_colour(b, 0.6f), (RvVec){0.8f, 0.78f, 0.72f}, 0.65f);
    const RvMaterial paint =
        rv_draw_chance(b, 0.7f) ? rv_draw_surface(b, RV_PATTERN_PLAIN, pale, 1) : rv_draw_material(b, 2);
    const RvVec slab = {size.x + 1, 0.1f, size.z + 2};
    add_block(b, (RvVec){0, -0.1f, 0}, slab, rv_draw_material(b, 2.5f));
    const RvPattern ceiling = rv_draw_chance(b, 0.3f) ? RV_PATTERN_TILES : RV_PATTERN_PLAIN;
    add_block(b, (RvVec){0, size.y + 0.1f, 0}, slab, rv_draw_surface(b, ceiling, pale, 0.7f));

    const float middle = (size.z - 1) / 2, half_depth = (size.z + 1) / 2;
    const RvVec feet[] = {{0, 0, size.z}, {size.x, 0, middle}, {0, 0, -1}, {-size.x, 0, middle}};
    for (int side = 0; side < 4; side++) {
        const float yaw = RV_PI / 2 * (float)side, length = side & 1 ? half_depth : size.x;
        const RvAxes wall = rv_axes_new(yaw, 0, 0);
        rv_builder_place(b, feet[side], yaw, 1);
        add_wall(b, length, size.y, paint);
        for (int i = side == 2 ? 0 : rv_draw_int(b, 1, most_on_a_wall); i > 0; i--) {
            const RvVec place = rv_vec_add(
                feet[side], rv_axes_to_world(&wall, (RvVec){rv_draw(b, -length, length), 0, -0.4f}));
            rv_builder_place(b, place, yaw, 1);
            if (place.z > 1.5f)
                rv_prop_furniture(b);
        }
    }
    light_indoors(b, rv_draw_vec(b, (RvVec){-size.x / 2, size.y - 0.5f, 0},
                                 (RvVec){size.x / 2, size.y - 0.2f, size.z / 2}));
}

static void build_room(RvBuilder *b)
{
    const RvVec size = rv_draw_vec(b, (RvVec){1.8f, 2.4f, 3}, (RvVec){3.8f, 3.2f, 7});
    add_interior(b, size, 4);
    const RvVec low = {-size.x, 0, 1.6f}, high = {size.x, 0, size.z};
    scatter(b, rv_prop_furniture, 1, 5, low, high, 1);
    scatter(b, rv_prop_object, 0, 4, low, high, 0.7f);
    scatter(b, rv_prop_person, -2, 1, low, high, 1);
    aim_camera(b, rv_draw_vec(b, (RvVec){-0.8f, 1.1f, -0.5f}, (RvVec){0.8f, 1.7f, 0}),
               (RvVec){-0.75f, -0.42f, 0.8f}, (RvVec){0.75f, 0.03f, 1.25f}, 2.5f);
}

static void build_corridor(RvBuilder *b)
{
    const RvVec size = rv_draw_vec(b, (RvVec){0.9f, 2.4f, 8}, (RvVec){2.2f, 3.8f, 28});
    add_interior(b, size, 3);
    const float bay = rv_draw(b, 2, 5), relief = rv_draw(b, 0.02f, 0.25f);
    const RvMaterial stone = rv_draw_material(b, 2);
    for (int i = 1; bay * (float)i < size.z; i++) {
        const float z = bay * (float)i;
        add_block(b, (RvVec){0, size.y, z}, (RvVec){size.x, relief, 0.15f}, stone);
        add_block(b, (RvVec){-size.x, 0, z}, (RvVec){relief, size.y, 0.15f}, stone);
        add_block(b, (RvVec){size.x, 0, z}, (RvVec){relief, size.y, 0.15f}, stone);
    }
    scatter(b, rv_prop_person, -1, 2, (RvVec){-0.6f, 0, 2.5f}, (RvVec){0.6f, 0, size.z}, 1);
    aim_camera(b, rv_draw_vec(b, (RvVec){-0.5f, 1.1f, 0}, (RvVec){0.5f, 1.7f, 0}),
               (RvVec){-0.35f, -0.25f, 0.7f}, (RvVec){0.35f, 0.1f, 1.3f}, 4);
}

static void add_ground(RvBuilder *b, RvMaterial material)
{
    add_block(b, (RvVec){0, -1, 0}, (RvVec){4000, 1, 4000}, material);
    light_outdoors(b);
}

static void add_building(RvBuilder *b, RvVec foot, RvVec half)
{
    RvMaterial facade = rv_draw_surface(b, RV_PATTERN_WINDOWS, rv_draw_colour(b, 0.3f), 2.4f);
    facade.accent = (RvVec){0.02f, 0.03f, 0.05f};
    add_block(b, (RvVec){foot.x, half.y, foot.z}, half, facade);
    const RvMaterial trim = rv_draw_material(b, 4);
    add_block(b, (RvVec){foot.x, 2 * half.y, foot.z}, (RvVec){half.x + 0.3f, 0.2f, half.z + 0.3f}, trim);
    if (rv_draw_chance(b, 0.5f))
        add_block(b, (RvVec){foot.x, 1.2f, foot.z}, (RvVec){half.x + 0.1f, 1.2f, half.z + 0.1f}, trim);
}

static void build_street(RvBuilder *b)
{
    const float kerb = rv_draw(b, 3, 7), tallest = rv_draw(b, 3, 14);
    add_ground(b, rv_draw_surface(b, RV_PATTERN_MOTTLED, (RvVec){0.17f, 0.17f, 0.175f}, 0.5f));
    const RvMaterial white = rv_draw_surface(b, RV_PATTERN_PLAIN, (RvVec){0.8f, 0.8f, 0.75f}, 1);
    for (int dash = 0; dash < 14; dash++)
        add_block(b, (RvVec){0, 0, 6 * (float)dash}, (RvVec){0.07f, 0.004f, 1.5f}, white);
    for (int i = 0; i < 2; i++) {
        const float side = i == 0 ? -1 : 1;
        add_block(b, (RvVec){side * (kerb + 3), 0, 100}, (RvVec){3, 0.12f, 110},
                  rv_draw_surface(b, RV_PATTERN_TILES, (RvVec){0.35f, 0.33f, 0.3f}, 0.7f));
        float z = rv_draw(b, -5, 15);
        while (z < 160) {
            const RvVec half = rv_draw_vec(b, (RvVec){4, 2, 4}, (RvVec){7, tallest, 10});
            add_building(b, (RvVec){side * (kerb + half.x + rv_draw(b, 2.5f, 6)), 0, z + half.z}, half);
            z += 2 * half.z + rv_max(rv_draw(b, -10, 14), 0);
        }
        const RvVec near = {side * (kerb + 0.4f), 0.1f, 4}, far = {side * (kerb + 2), 0.1f, 55};
        scatter(b, rv_prop_tree, -1, 5, near, far, 1.2f);
        scatter(b, rv_prop_pole, 1, 4, near, far, 1);
        scatter(b, rv_prop_person, 0, 3, near, (RvVec){far.x, far.y, 22}, 1);
        for (int car = rv_draw_int(b, 0, 4); car > 0; car--) {
            rv_builder_place(b, (RvVec){side * (kerb - 1.1f), 0, 6.5f * (float)car + rv_draw(b, 0, 2)}, 0, 1);
            rv_prop_car(b);
        }
    }
    add_building(b, (RvVec){0, 0, rv_draw(b, 70, 300)}, (RvVec){25, tallest, 5});
    aim_camera(b, rv_draw_vec(b, (RvVec){-2, 1.2f, 0}, (RvVec){2, 2.2f, 0}), (RvVec){-0.5f, -0.12f, 0.8f},
               (RvVec){0.5f, 0.2f, 1.5f}, 8);
}

static void add_countryside(RvBuilder *b, float clearing)
{
    static const RvVec soils[] = {{0.12f, 0.22f, 0.04f}, {0.2f, 0.25f, 0.06f}, {0.5f, 0.38f, 0.2f},
                                  {0.2f, 0.16f, 0.11f},  {0.8f, 0.82f, 0.88f}, {0.05f, 0.16f, 0.26f}};
    const RvVec soil = soils[rv_draw_int(b, 0, G_N_ELEMENTS(soils) - 1)];
    add_ground(b, rv_draw_surface(b, RV_PATTERN_MOTTLED, soil, 1.2f));
    for (int i = rv_draw_int(b, 0, 14); i > 0; i--) {
        const float distance = 50 * powf(30, rv_draw(b, 0, 1));
        const RvVec half =
            rv_vec_scale(rv_draw_vec(b, (RvVec){0.2f, 0.02f, 0.2f}, (RvVec){0.55f, 0.16f, 0.4f}), distance);
        const RvMaterial rock =
            rv_draw_surface(b, RV_PATTERN_MOTTLED, rv_vec_mix(soil, soils[i % 4], 0.6f), distance / 25);
        rv_builder_drop(b, (RvVec){distance * rv_draw(b, -1, 1), 0, distance}, 1);
        rv_builder_add(b, distance > 300 ? RV_SOLID_CONE : RV_SOLID_BALL,
                       (RvVec){0, distance > 300 ? half.y * 0.6f : -0.3f * half.y, 0}, half, rock);
    }
    scatter(b, rv_prop_tree, -2, 5, (RvVec){-14, 0, clearing + 3}, (RvVec){14, 0, 30}, 1.1f);
    scatter(b, rv_prop_tree, -4, 16, (RvVec){-50, 0, 30}, (RvVec){50, 0, 90}, 1.6f);
    scatter(b, rv_prop_plant, -4, 14, (RvVec){-6, 0, clearing}, (RvVec){6, 0, 14}, 0.8f);
    scatter(b, rv_prop_fence, -2, 1, (RvVec){-4, 0, clearing + 5}, (RvVec){4, 0, 16}, 1);
    if (rv_draw_chance(b, 0.3f)) {
        const RvVec foot = rv_draw_vec(b, (RvVec){-18, 0, 20}, (RvVec){18, 0, 60});
        add_building(b, foot, rv_draw_vec(b, (RvVec){2, 1.5f, 3}, (RvVec){9, 7, 6}));
    }
}

static void add_boulder(RvBuilder *b)
{
    const RvMaterial stone = rv_draw_surface(b, RV_PATTERN_MOTTLED, (RvVec){0.35f, 0.32f, 0.28f}, 0.4f);
    for (int lump = 0; lump < 3; lump++) {
        const RvVec half = rv_draw_vec(b, (RvVec){0.2f, 0.15f, 0.2f}, (RvVec){0.9f, 0.7f, 0.7f});
        rv_builder_add(b, RV_SOLID_BALL, (RvVec){half.y, 0, half.x}, half, stone);
    }
}

static void build_landscape(RvBuilder *b)
{
    add_countryside(b, 3);
    scatter(b, add_boulder, -2, 7, (RvVec){-9, 0, 4}, (RvVec){9, 0, 22}, 1);
    scatter(b, rv_prop_animal, -3, 3, (RvVec){-5, 0, 4}, (RvVec){5, 0, 16}, 1);
    aim_camera(b, (RvVec){0, 0.7f + 4 * powf(rv_draw(b, 0, 1), 3), 0}, (RvVec){-0.3f, -0.25f, 0.8f},
               (RvVec){0.3f, 0.22f, 1.6f}, 7);
}

static void build_figure(RvBuilder *b)
{
    const float distance = 0.8f * powf(5, rv_draw(b, 0, 1));
    if (rv_draw_chance(b, 0.6f))
        add_countryside(b, distance + 1);
    else
        add_interior(b, rv_draw_vec(b, (RvVec){2.5f, 2.6f, distance + 1}, (RvVec){4, 3.4f, distance + 6}), 3);

    const gboolean person = rv_draw_chance(b, 0.65f);
    const RvVec pose = rv_draw_vec(b, (RvVec){-0.2f, -1, 0}, (RvVec){0.2f, 1, 0});
    rv_builder_place(b, (RvVec){pose.x * distance, 0, distance}, pose.y,
                     person ? 1 : rv_min(1.2f, 0.45f * distance));
    const float head = person ? 1.6f : b->scale;
    if (person)
        rv_prop_person(b);
    else if (rv_draw_chance(b, 0.6f))
        rv_prop_animal(b);
    else
        rv_prop_object(b);
    scatter(b, rv_prop_person, -3, 3, (RvVec){-2, 0, distance + 0.4f}, (RvVec){2, 0, distance + 4}, 1);

    const float eye = head * rv_draw(b, 0.7f, 1.2f);
    const float pitch = atanf((head - 0.17f * distance - eye) / distance);
    aim_camera(b, (RvVec){0, eye, 0}, (RvVec){-0.05f, pitch - 0.05f, 1.1f},
               (RvVec){0.05f, pitch + 0.05f, 1.9f}, distance);
}

static void build_objects(RvBuilder *b)
{
    const float back = rv_draw(b, 0.35f, 1.1f);
    if (rv_draw_chance(b, 0.7f)) {
        light_indoors(b, rv_draw_vec(b, (RvVec){-3, 1.8f, -3}, (RvVec){3, 4, -0.5f}));
        add_block(b, (RvVec){0, 0.4f, 0}, (RvVec){5, 0.4f, 5}, rv_draw_material(b, 0.6f));
        rv_builder_place(b, (RvVec){0, 0.8f, back + 0.1f}, rv_draw(b, -0.35f, 0.35f), 1);
        rv_builder_add(b, RV_SOLID_BOX, (RvVec){0}, (RvVec){6, 4, 0.02f}, rv_draw_material(b, 0.7f));
    } else {
        add_interior(b, rv_draw_vec(b, (RvVec){2, 2.6f, 2}, (RvVec){3, 3, 5}), 4);
        add_block(b, (RvVec){0, 0.77f, 0}, (RvVec){0.9f, 0.03f, back}, rv_draw_material(b, 0.8f));
    }
    scatter(b, rv_prop_object, 1, 6, (RvVec){-0.5f, 0.8f, 0.1f}, (RvVec){0.5f, 0.8f, back - 0.1f}, 0.42f);
    scatter(b, rv_prop_object, 0, 6, (RvVec){-0.4f, 0.8f, -0.25f}, (RvVec){0.4f, 0.8f, 0.3f}, 0.2f);
    scatter(b, rv_prop_person, -3, 1, (RvVec){-0.3f, 0.8f, 0}, (RvVec){0.3f, 0.8f, 0.3f}, 0.27f);
    const float pitch = -0.05f - 0.75f * rv_square(rv_draw(b, 0, 1)), distance = rv_draw(b, 0.8f, 1.05f);
    aim_camera(b, (RvVec){0, 0.98f - distance * sinf(pitch), 0.1f - distance * cosf(pitch)},
               (RvVec){-0.12f, pitch - 0.05f, 1.1f}, (RvVec){0.12f, pitch + 0.05f, 1.9f}, distance);
}

RvWorld *rv_world_new(RvSceneKind kind, guint32 seed, const GPtrArray *photos)
{
    static void (*const build[RV_N_SCENE_KINDS])(RvBuilder *) = {
        build_room,       build_corridor,    build_street,          build_landscape,
        build_figure,     build_objects,     rv_exhibit_cards,      rv_exhibit_windows,
        rv_exhibit_balls, rv_exhibit_giants, rv_exhibit_tunnel,     rv_exhibit_pyramid,
        rv_exhibit_plain, rv_exhibit_scree,  rv_exhibit_hills,      rv_exhibit_snow,
        rv_exhibit_domes, rv_illusion_ponzo, rv_illusion_ames_room, rv_illusion_hollow_mask};
    RvWorld *world = g_new0(RvWorld, 1);
    world->solids = g_array_new(FALSE, FALSE, sizeof(RvSolid));
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    RvBuilder builder = {.world = world, .random = random, .photos = photos};
    build[kind](&builder);
    return world;
}

static void orbit(RvCamera *camera, float angle)
{
    const RvVec before = rv_axes_new(camera->yaw, camera->pitch, 0).ahead;
    camera->yaw -= angle;
    const RvVec after = rv_axes_new(camera->yaw, camera->pitch, 0).ahead;
    camera->position = rv_vec_add(camera->position, rv_vec_scale(rv_vec_sub(before, after), camera->focus));
}

void rv_world_stage(RvWorld *world, RvStaging staging)
{
    RvCamera *camera = &world->camera;
    if (staging.haze != 0)
        world->visibility = 1 / rv_max(1 / world->visibility + staging.haze / camera->focus, 1e-6f);
    if (staging.light != 0) {
        const RvAxes turned = rv_axes_new(0, 0, -staging.light * RV_PI / 180);
        world->light_position = rv_vec_add(
            camera->position, rv_axes_to_world(&turned, rv_vec_sub(world->light_position, camera->position)));
    }
    orbit(camera, staging.orbit * RV_PI / 180);
    camera->position.y += staging.height + staging.rise;
    camera->pitch += staging.tilt * RV_PI / 180;
    camera->pitch -= atanf(staging.height / camera->focus);
    camera->focus *= exp2f(staging.focus);
}

void rv_world_free(RvWorld *world)
{
    g_array_unref(world->solids);
    g_free(world);
}
