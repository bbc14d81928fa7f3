#include "rv-exhibits.h"

static RvMaterial paint(RvVec colour)
{
    return (RvMaterial){.colour = colour, .period = 1};
}

static RvMaterial pattern(RvPattern kind, RvVec colour, float period)
{
    return (RvMaterial){
        .pattern = kind, .colour = colour, .accent = rv_vec_scale(colour, 0.12f), .period = period};
}

/* It gives its own light, so that no shadow adds an outline. */
static RvMaterial glowing(RvVec colour)
{
    return (RvMaterial){.colour = colour, .period = 100, .glow = 0.9f};
}

void rv_exhibit_begin(RvBuilder *b)
{
    RvWorld *world = b->world;
    world->camera = (RvCamera){.focal_length = 1.2f, .focus = 4};
    world->light_position = (RvVec){-2000, 4000, -3000};
    world->zenith = (RvVec){0.35f, 0.55f, 0.95f};
    world->horizon = (RvVec){0.9f, 0.95f, 1.05f};
    world->visibility = 1e6f;
    rv_builder_place(b, (RvVec){0}, 0, 1);
}

static void light(RvBuilder *b, float direct, float ambient)
{
    b->world->light = (RvVec){direct, direct, direct};
    b->world->ambient = (RvVec){ambient, ambient, ambient};
}

static void add_backdrop(RvBuilder *b, float distance, RvMaterial material)
{
    rv_builder_add(b, RV_SOLID_BOX, (RvVec){0, 0, distance + 0.1f}, (RvVec){2 * distance, 2 * distance, 0.1f},
                   material);
}

static RvVec dye(int number)
{
    static const RvVec dyes[] = {{0.8f, 0.08f, 0.05f}, {0.9f, 0.7f, 0.05f},   {0.05f, 0.2f, 0.8f},
                                 {0.1f, 0.55f, 0.1f},  {0.85f, 0.85f, 0.85f}, {0.45f, 0.05f, 0.55f}};
    return dyes[number % (int)G_N_ELEMENTS(dyes)];
}

void rv_exhibit_cards(RvBuilder *b)
{
    rv_exhibit_begin(b);
    add_backdrop(b, 10, glowing((RvVec){0.06f, 0.07f, 0.08f}));
    for (int card = 0; card < 5; card++) {
        const float distance = 1 / (0.16f + 0.06f * (float)card);
        const RvVec nudge = rv_draw_vec(b, (RvVec){-0.02f, -0.03f, 0}, (RvVec){0.02f, 0.03f, 0});
        const RvVec seen = {0.14f * (float)(card - 2) + nudge.x, (card % 2 ? 0.08f : -0.08f) + nudge.y, 1};
        rv_builder_add(
            b, card % 2 ? RV_SOLID_BALL : RV_SOLID_BOX, rv_vec_scale(seen, distance),
            rv_vec_scale(card % 2 ? (RvVec){0.15f, 0.15f, 0.001f} : (RvVec){0.11f, 0.14f, 0.001f}, distance),
            glowing(dye(card)));
    }
}

void rv_exhibit_windows(RvBuilder *b)
{
    rv_exhibit_begin(b);
    const RvMaterial wall = glowing((RvVec){0.06f, 0.07f, 0.08f});
    for (int column = -2; column <= 2; column++)
        rv_builder_add(b, RV_SOLID_BOX, (RvVec){0.9f * (float)column + 0.45f, 0, 3},
                       (RvVec){0.17f, 3, 0.001f}, wall);
    for (int row = -2; row <= 2; row++)
        rv_builder_add(b, RV_SOLID_BOX, (RvVec){0, 0.9f * (float)row, 3}, (RvVec){3, 0.17f, 0.001f}, wall);
    const int first = rv_draw_int(b, 0, 5);
    for (int column = -2; column <= 2; column++)
        for (int row = 0; row < 2; row++)
            rv_builder_add(b, RV_SOLID_BOX, (RvVec){2.7f * (float)column, 2.7f * (float)row - 1.35f, 9},
                           (RvVec){1.35f, 1.35f, 0.001f},
                           ABS(column) < 2 ? glowing(dye(first + column + 2 + 3 * row)) : wall);
    add_backdrop(b, 10, wall);
}

/* Giants are the largest in the picture, and the farthest. */
static void add_balls(RvBuilder *b, gboolean are_giants)
{
    rv_exhibit_begin(b);
    add_backdrop(b, 15, glowing((RvVec){0.5f, 0.6f, 0.7f}));
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            const float size = 0.3f + 0.7f * (float)((5 * (4 * row + column) + 3) % 12) / 11;
            const float distance = are_giants ? rv_min(30 * powf(size, 4), 13.7f) : 3 / size;
            const RvVec nudge = rv_draw_vec(b, (RvVec){-0.01f, -0.01f, 0}, (RvVec){0.01f, 0.01f, 0});
            const RvVec seen = {0.22f * ((float)column - 1.5f) + nudge.x, 0.21f * (float)(row - 1) + nudge.y,
                                1};
            const float radius = 0.085f * size * (are_giants ? rv_max(size, 0.55f) : 1) * distance;
            rv_builder_add(b, RV_SOLID_BALL, rv_vec_scale(seen, distance), (RvVec){radius, radius, radius},
                           glowing((RvVec){0.9f, 0.25f, 0.03f}));
        }
    }
}

void rv_exhibit_balls(RvBuilder *b)
{
    add_balls(b, FALSE);
}

void rv_exhibit_giants(RvBuilder *b)
{
    add_balls(b, TRUE);
}

void rv_exhibit_tunnel(RvBuilder *b)
{
    rv_exhibit_begin(b);
    light(b, 0.3f, 0.7f);
    b->world->light_position = (RvVec){0, 0.5f, 4};
    const float shift = rv_draw(b, -0.5f, 0.5f);
    for (int side = -1; side <= 1; side += 2) {
        rv_builder_add(b, RV_SOLID_BOX, (RvVec){shift + 2.6f * (float)side, 0, 15}, (RvVec){0.1f, 9, 16},
                       pattern(RV_PATTERN_STRIPES, (RvVec){0.75f, 0.6f, 0.45f}, 0.7f));
        rv_builder_add(b, RV_SOLID_BOX, (RvVec){0, 0.3f + 1.9f * (float)side, 15}, (RvVec){9, 0.1f, 16},
                       pattern(RV_PATTERN_TILES, (RvVec){0.6f, 0.55f, 0.55f}, 1));
    }
    add_backdrop(b, 30, paint((RvVec){0.3f, 0.2f, 0.15f}));
}

/* Its stripes meet at a tip that points at the camera. */
void rv_exhibit_pyramid(RvBuilder *b)
{
    enum { RIBS = 28, BEADS = 150 };
    rv_exhibit_begin(b);
    const float turn = rv_draw(b, 0, 1);
    for (int step = 0; step < BEADS; step++) {
        const float out = (float)(step + 1) / BEADS, distance = 3 + 5 * out, radius = 5.2f * out;
        rv_builder_add(b, RV_SOLID_BALL, (RvVec){0, 0, distance + 0.04f}, (RvVec){radius, radius, 0.001f},
                       glowing((RvVec){0.75f, 0.6f, 0.45f}));
        for (int rib = 0; rib < RIBS; rib++) {
            const float angle = turn + 2 * RV_PI * (float)rib / RIBS, width = 0.05f * radius;
            rv_builder_add(b, RV_SOLID_BALL, (RvVec){radius * cosf(angle), radius * sinf(angle), distance},
                           (RvVec){width, width, 0.001f}, glowing((RvVec){0.1f, 0.07f, 0.05f}));
        }
    }
    add_backdrop(b, 8.2f, glowing((RvVec){0.1f, 0.07f, 0.05f}));
}

static void look_down_on_ground(RvBuilder *b)
{
    rv_exhibit_begin(b);
    light(b, 0.5f, 0.6f);
    b->world->camera.pitch = -0.45f;
}

void rv_exhibit_plain(RvBuilder *b)
{
    look_down_on_ground(b);
    const float period = rv_draw(b, 0.13f, 0.17f);
    b->world->camera.yaw = 0.5f;
    rv_builder_add(b, RV_SOLID_BOX, (RvVec){0, -2.5f, 0}, (RvVec){4000, 1, 4000},
                   pattern(RV_PATTERN_SPOTS, (RvVec){0.7f, 0.6f, 0.4f}, period));
}

/* Its stones grow faster than their distance. */
void rv_exhibit_scree(RvBuilder *b)
{
    look_down_on_ground(b);
    const float grain = rv_draw(b, 0.012f, 0.016f);
    for (int band = 0; band < 24; band++) {
        const float near = 0.8f * powf(1.18f, (float)band);
        rv_builder_add(b, RV_SOLID_BOX, (RvVec){0, -2.5f, 1.09f * near}, (RvVec){200, 1, 0.09f * near},
                       pattern(RV_PATTERN_SPOTS, (RvVec){0.7f, 0.6f, 0.4f}, grain * powf(near, 2.3f)));
    }
}

static void add_ridges(RvBuilder *b, RvVec nearest, RvVec farthest)
{
    rv_exhibit_begin(b);
    light(b, 0.5f, 0.6f);
    for (int ridge = 0; ridge < 5; ridge++) {
        const float distance = 100 * powf(1.7f, (float)ridge);
        const RvVec colour = rv_vec_mix(nearest, farthest, (float)ridge / 4);
        for (int hill = -3; hill <= 3; hill++) {
            const RvVec top = rv_draw_vec(b, (RvVec){-0.06f, -0.05f, 0}, (RvVec){0.06f, 0.05f, 0});
            const RvVec seen = {0.22f * (float)hill + top.x, 0.11f * (float)ridge - 0.58f + top.y, 1};
            rv_builder_add(b, RV_SOLID_BALL, rv_vec_scale(seen, distance),
                           rv_vec_scale((RvVec){0.3f, 0.4f, 0.05f}, distance),
                           (RvMaterial){.pattern = RV_PATTERN_MOTTLED,
                                        .colour = colour,
                                        .accent = rv_vec_scale(colour, 0.7f),
                                        .period = 4});
        }
    }
}

void rv_exhibit_hills(RvBuilder *b)
{
    const RvVec forest = {0.04f, 0.09f, 0.02f};
    add_ridges(b, forest, forest);
    b->world->camera.focus = 300;
    b->world->visibility = 1200;
}

void rv_exhibit_snow(RvBuilder *b)
{
    add_ridges(b, (RvVec){0.9f, 0.92f, 1}, (RvVec){0.02f, 0.03f, 0.02f});
    b->world->zenith = b->world->horizon = (RvVec){0.01f, 0.06f, 0.4f};
}

void rv_exhibit_domes(RvBuilder *b)
{
    rv_exhibit_begin(b);
    light(b, 0.75f, 0.05f);
    b->world->light_position = (RvVec){0, 5000, -2800};
    const RvMaterial plaster = paint((RvVec){0.7f, 0.65f, 0.6f});
    add_backdrop(b, 6, plaster);
    for (int dome = 0; dome < 5; dome++) {
        const RvVec nudge = rv_draw_vec(b, (RvVec){-0.1f, -0.1f, 0}, (RvVec){0.1f, 0.1f, 0});
        const RvVec centre = {1.02f * (float)(dome - 2) + nudge.x, (dome % 2 ? 0.85f : -0.85f) + nudge.y,
                              7.7f};
        rv_builder_add(b, RV_SOLID_BALL, centre, (RvVec){1.9f, 1.9f, 1.9f}, plaster);
    }
}
