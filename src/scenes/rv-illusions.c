#include "rv-illusions.h"

#include "rv-exhibits.h"

static RvVec grey(float level)
{
    return (RvVec){level, level, level};
}

/* Its corners go round it. */
static void add_quad(RvBuilder *b, RvSolidForm form, const RvVertex corners[4])
{
    for (int half = 0; half < 2; half++) {
        const RvSolid triangle = {.form = form,
                                  .centre = corners[1 + half].position,
                                  .axes = rv_axes_new(0, 0, 0),
                                  .corners = {corners[0], corners[1 + half], corners[2 + half]}};
        g_array_append_val(b->world->solids, triangle);
    }
}

/* Without shadows, which would tell where the bars hang. */
void rv_illusion_ponzo(RvBuilder *b)
{
    const float ground = -1.6f, bars = 3.4f;
    rv_exhibit_begin(b);
    b->world->ambient = grey(1);
    b->world->camera.pitch = -0.22f;
    b->world->camera.focus = bars;
    b->world->visibility = 400;
    rv_builder_add(b, RV_SOLID_BOX, (RvVec){0, ground - 1, 0}, (RvVec){4000, 1, 4000},
                   rv_draw_surface(b, RV_PATTERN_MOTTLED, (RvVec){0.2f, 0.24f, 0.12f}, 0.3f));
    const RvMaterial wood = {.colour = {0.1f, 0.06f, 0.03f}, .period = 1};
    const RvMaterial steel = {.colour = grey(0.75f), .period = 1};
    for (int sleeper = 0; sleeper < 150; sleeper++)
        rv_builder_add(b, RV_SOLID_BOX, (RvVec){0, ground, 0.6f * (float)sleeper},
                       (RvVec){1.2f, 0.03f, 0.11f}, wood);
    for (int side = -1; side <= 1; side += 2)
        rv_builder_add(b, RV_SOLID_BOX, (RvVec){0.8f * (float)side, ground, 200}, (RvVec){0.035f, 0.1f, 200},
                       steel);
    rv_builder_place(b, (RvVec){0}, 0, 1);
    const RvAxes camera = rv_axes_new(0, b->world->camera.pitch, 0);
    const float heights[] = {0.36f, -0.5f};
    for (gsize i = 0; i < G_N_ELEMENTS(heights); i++) {
        const RvSolid bar = {.form = RV_SOLID_BOX,
                             .centre = rv_axes_to_world(&camera, (RvVec){0, heights[i], bars}),
                             .half_size = {0.33f, 0.035f, 0.01f},
                             .axes = camera,
                             .material = {.colour = {0.9f, 0.6f, 0.02f}, .period = 100, .glow = 0.3f}};
        g_array_append_val(b->world->solids, bar);
    }
}

/* The room as it seems. Each point is then moved along its line of sight, in a way that keeps walls flat. */
static const float room_side = 2, room_floor = -1.3f, room_ceiling = 1.35f, room_front = 3, room_back = 5.5f,
                   room_skew = 0.16f;

static RvVec skew(RvVec seeming)
{
    return rv_vec_scale(seeming, 1 / (1 + room_skew * seeming.x));
}

static void add_room_panel(RvBuilder *b, RvVec corner, RvVec across, RvVec up, RvVec colour)
{
    const RvVec places[] = {skew(corner), skew(rv_vec_add(corner, across)),
                            skew(rv_vec_add(rv_vec_add(corner, across), up)), skew(rv_vec_add(corner, up))};
    RvVec normal =
        rv_vec_unit(rv_vec_cross(rv_vec_sub(places[1], places[0]), rv_vec_sub(places[3], places[0])));
    if (rv_vec_dot(normal, places[0]) > 0)
        normal = rv_vec_scale(normal, -1);
    RvVertex corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = (RvVertex){places[i], normal, colour};
    add_quad(b, RV_SOLID_WALL, corners);
}

/* A wall from @corner along @across, with a skirting board and windows. */
static void add_room_wall(RvBuilder *b, RvVec corner, RvVec across, int windows, float brightness)
{
    const RvVec inwards = rv_vec_scale(rv_vec_unit(rv_vec_cross(across, (RvVec){0, -1, 0})), 0.01f);
    add_room_panel(b, corner, across, (RvVec){0, room_ceiling - room_floor, 0},
                   rv_vec_scale((RvVec){0.75f, 0.6f, 0.4f}, brightness));
    corner = rv_vec_add(corner, inwards);
    add_room_panel(b, corner, across, (RvVec){0, 0.15f, 0}, (RvVec){0.15f, 0.07f, 0.03f});
    for (int window = 0; window < windows; window++) {
        const RvVec foot =
            rv_vec_add(rv_vec_add(corner, rv_vec_scale(across, ((float)window + 0.25f) / (float)windows)),
                       (RvVec){0, 1.2f, 0});
        const RvVec width = rv_vec_scale(across, 0.5f / (float)windows);
        add_room_panel(b, foot, width, (RvVec){0, 1, 0}, grey(0.9f));
        for (int pane = 0; pane < 4; pane++) {
            const RvVec shift = rv_vec_add(rv_vec_scale(width, pane % 2 ? 0.53f : 0.07f),
                                           (RvVec){0, pane < 2 ? 0.07f : 0.53f, 0});
            add_room_panel(b, rv_vec_add(rv_vec_add(foot, inwards), shift), rv_vec_scale(width, 0.4f),
                           (RvVec){0, 0.4f, 0}, (RvVec){0.1f, 0.3f, 0.7f});
        }
    }
}

void rv_illusion_ames_room(RvBuilder *b)
{
    const float tile = 0.5f, depth = room_back - room_front;
    rv_exhibit_begin(b);
    *b->world = (RvWorld){.solids = b->world->solids,
                          .camera = {.focal_length = 1.2f, .focus = 5},
                          .light = grey(0.15f),
                          .ambient = grey(0.9f),
                          .zenith = grey(0.03f),
                          .horizon = grey(0.03f),
                          .cloud_cover = -1,
                          .visibility = b->world->visibility};
    for (int column = 0; (float)column * tile < 2 * room_side; column++)
        for (int row = 0; (float)row * tile < depth; row++)
            add_room_panel(
                b, (RvVec){(float)column * tile - room_side, room_floor, room_front + (float)row * tile},
                (RvVec){tile, 0, 0}, (RvVec){0, 0, tile}, grey((column + row) % 2 ? 0.7f : 0.06f));
    add_room_panel(b, (RvVec){-room_side, room_ceiling, room_front}, (RvVec){2 * room_side, 0, 0},
                   (RvVec){0, 0, depth}, grey(0.8f));
    add_room_wall(b, (RvVec){-room_side, room_floor, room_front}, (RvVec){0, 0, depth}, 2, 0.7f);
    add_room_wall(b, (RvVec){-room_side, room_floor, room_back}, (RvVec){2 * room_side, 0, 0}, 3, 1);
    add_room_wall(b, (RvVec){room_side, room_floor, room_back}, (RvVec){0, 0, -depth}, 2, 0.7f);
    const guint32 twins = g_rand_int(b->random);
    for (int side = -1; side <= 1; side += 2) {
        g_rand_set_seed(b->random, twins);
        rv_builder_place(b, skew((RvVec){1.5f * (float)side, room_floor, room_back - 0.45f}), 0, 1.05f);
        rv_prop_person(b);
    }
}

/* A place on the face, in half-widths of the head from its middle. */
typedef struct {
    float x, y;
} Spot;

/* A soft hump, 1 at its middle, of which there is a mirror image if @x is not 0. */
static float hump(Spot at, float x, float y, float width, float height)
{
    return expf(-rv_square((fabsf(at.x) - x) / width) - rv_square((at.y - y) / height));
}

/* 1 in the middle of the head, 0 on its outline, and negative outside. */
static float within_head(Spot at)
{
    return 1 - rv_square(at.x / (1 + 0.1f * at.y)) - rv_square(at.y / 1.38f);
}

/* How far a face stands out at a place, in half-widths of the head. */
static float face_relief(Spot at)
{
    const float oval = rv_max(within_head(at), 0);
    const float features =
        0.3f * hump(at, 0, -0.22f, 0.13f, 0.15f) + 0.17f * hump(at, 0, 0.05f, 0.1f, 0.28f) +
        0.09f * hump(at, 0.14f, -0.3f, 0.08f, 0.07f) - 0.16f * hump(at, 0.37f, 0.24f, 0.24f, 0.15f) +
        0.08f * hump(at, 0.37f, 0.22f, 0.14f, 0.08f) + 0.05f * hump(at, 0.35f, 0.47f, 0.3f, 0.08f) +
        0.07f * hump(at, 0.47f, -0.18f, 0.22f, 0.2f) + 0.1f * hump(at, 0, -0.58f, 0.27f, 0.06f) +
        0.1f * hump(at, 0, -0.73f, 0.23f, 0.07f) + 0.12f * hump(at, 0, -1.05f, 0.28f, 0.16f);
    return 0.75f * powf(oval, 0.65f) * rv_smoothstep(-0.1f, 0.2f, oval) +
           features * rv_smoothstep(0, 0.3f, oval);
}

static RvVec face_colour(Spot at)
{
    const RvVec dark = {0.05f, 0.025f, 0.015f};
    const struct {
        float where;
        RvVec colour;
    } paints[] = {{0.35f + 2 * within_head(at), {0.75f, 0.45f, 0.32f}},
                  {hump(at, 0, -0.66f, 0.34f, 0.14f), {0.55f, 0.12f, 0.1f}},
                  {hump(at, 0, -0.655f, 0.36f, 0.02f), dark},
                  {hump(at, 0.39f, 0.47f - 0.9f * rv_square(fabsf(at.x) - 0.42f), 0.26f, 0.045f), dark},
                  {hump(at, 0.37f, 0.235f, 0.23f, 0.1f), dark},
                  {hump(at, 0.37f, 0.22f, 0.2f, 0.08f), grey(0.85f)},
                  {hump(at, 0.37f, 0.225f, 0.085f, 0.085f), dark},
                  {hump(at, 0.1f, -0.37f, 0.055f, 0.03f), dark}};
    RvVec colour = {0.1f, 0.12f, 0.16f};
    for (gsize i = 0; i < G_N_ELEMENTS(paints); i++)
        colour = rv_vec_mix(colour, paints[i].colour, rv_smoothstep(0.35f, 0.65f, paints[i].where));
    return colour;
}

static const float slab_distance = 4, face_size = 0.98f;

static RvVertex mask_vertex(Spot at)
{
    const float step = 0.01f;
    const float across = face_relief((Spot){at.x + step, at.y}) - face_relief((Spot){at.x - step, at.y});
    const float up = face_relief((Spot){at.x, at.y + step}) - face_relief((Spot){at.x, at.y - step});
    return (RvVertex){{face_size * at.x, face_size * at.y, slab_distance + face_size * face_relief(at)},
                      rv_vec_unit((RvVec){across, up, -2 * step}),
                      face_colour(at)};
}

/* A grid's line. The first and the last lie out at the slab's edge. */
static float grid_line(int index, int cells, float reach, float edge)
{
    if (index < 0 || index > cells)
        return index < 0 ? -edge : edge;
    return reach * (2 * (float)index / (float)cells - 1);
}

/* It is lit from below, and so looks like a face that stands out and is lit from above. */
void rv_illusion_hollow_mask(RvBuilder *b)
{
    enum { COLUMNS = 76, ROWS = 100 };
    rv_exhibit_begin(b);
    *b->world = (RvWorld){.solids = b->world->solids,
                          .camera = {.focal_length = 1.1f, .focus = slab_distance},
                          .light_position = {0.4f, -1.6f, 0},
                          .light = grey(0.7f),
                          .ambient = grey(0.25f),
                          .zenith = grey(0.4f),
                          .horizon = grey(0.4f),
                          .cloud_cover = -1,
                          .visibility = b->world->visibility};
    for (int row = -1; row <= ROWS; row++) {
        const float bottom = grid_line(row, ROWS, 1.44f, 1.6f), top = grid_line(row + 1, ROWS, 1.44f, 1.6f);
        for (int column = -1; column <= COLUMNS; column++) {
            const float left = grid_line(column, COLUMNS, 1.08f, 2.35f);
            const float right = grid_line(column + 1, COLUMNS, 1.08f, 2.35f);
            add_quad(b, RV_SOLID_SHEET,
                     (const RvVertex[]){mask_vertex((Spot){left, bottom}), mask_vertex((Spot){right, bottom}),
                                        mask_vertex((Spot){right, top}), mask_vertex((Spot){left, top})});
        }
    }
}
