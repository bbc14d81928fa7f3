#include "rv-props.h"

float rv_draw(RvBuilder *b, float low, float high)
{
    return rv_mix(low, high, (float)g_rand_double(b->random));
}

int rv_draw_int(RvBuilder *b, int low, int high)
{
    return g_rand_int_range(b->random, low, high + 1);
}

gboolean rv_draw_chance(RvBuilder *b, float chance)
{
    return rv_draw(b, 0, 1) < chance;
}

RvVec rv_draw_vec(RvBuilder *b, RvVec low, RvVec high)
{
    const float x = rv_draw(b, low.x, high.x), y = rv_draw(b, low.y, high.y), z = rv_draw(b, low.z, high.z);
    return (RvVec){x, y, z};
}

RvVec rv_draw_colour(RvBuilder *b, float saturation)
{
    const float grey = rv_square(rv_draw(b, 0.15f, 0.95f));
    const RvVec dye = rv_draw_vec(b, (RvVec){0.15f, 0.1f, 0.05f}, (RvVec){1, 0.9f, 0.85f});
    return rv_vec_mix((RvVec){grey, grey, grey}, rv_vec_mul(dye, dye), saturation);
}

RvMaterial rv_draw_surface(RvBuilder *b, RvPattern pattern, RvVec colour, float period)
{
    const RvVec tint = rv_draw_vec(b, (RvVec){0.85f, 0.85f, 0.8f}, (RvVec){1.15f, 1.1f, 1.1f});
    RvMaterial material = {.pattern = pattern, .colour = rv_vec_mul(colour, tint)};
    material.accent = rv_vec_scale(material.colour, rv_draw(b, 0.2f, 0.6f));
    material.period = period * rv_draw(b, 0.6f, 1.6f);
    return material;
}

RvMaterial rv_draw_material(RvBuilder *b, float size)
{
    const RvPattern pattern =
        rv_draw_chance(b, 0.35f) ? RV_PATTERN_PLAIN : rv_draw_int(b, 1, RV_PATTERN_PATCHWORK);
    const RvVec colour = rv_draw_colour(b, rv_draw(b, 0.1f, 1));
    RvMaterial material = rv_draw_surface(b, pattern, colour, size * 0.22f);
    if (rv_draw_chance(b, 0.5f))
        material.accent = rv_draw_colour(b, 0.8f);
    material.gloss = rv_max(rv_draw(b, -0.6f, 0.5f), 0);
    if (b->photos && b->photos->len > 0 && rv_draw_chance(b, 0.35f)) {
        material.photo = b->photos->pdata[rv_draw_int(b, 0, (int)b->photos->len - 1)];
        material.period = size * rv_draw(b, 0.5f, 2.5f);
    }
    return material;
}

void rv_builder_place(RvBuilder *b, RvVec origin, float yaw, float scale)
{
    b->origin = origin;
    b->axes = rv_axes_new(yaw, 0, 0);
    b->scale = scale;
}

void rv_builder_drop(RvBuilder *b, RvVec origin, float scale)
{
    rv_builder_place(b, origin, rv_draw(b, -RV_PI, RV_PI), scale);
}

static void add_turned(RvBuilder *b, RvSolidForm form, RvVec centre, RvVec half_size, RvAxes turn,
                       RvMaterial material)
{
    material.period *= b->scale;
    const RvSolid solid = {
        .form = form,
        .centre = rv_vec_add(b->origin, rv_axes_to_world(&b->axes, rv_vec_scale(centre, b->scale))),
        .half_size = rv_vec_scale(half_size, b->scale),
        .axes = {rv_axes_to_world(&b->axes, turn.right), rv_axes_to_world(&b->axes, turn.up),
                 rv_axes_to_world(&b->axes, turn.ahead)},
        .material = material,
    };
    g_array_append_val(b->world->solids, solid);
}

void rv_builder_add(RvBuilder *b, RvSolidForm form, RvVec centre, RvVec half_size, RvMaterial material)
{
    add_turned(b, form, centre, half_size, rv_axes_new(0, 0, 0), material);
}

static void add_box(RvBuilder *b, RvVec centre, RvVec half_size, RvMaterial material)
{
    rv_builder_add(b, RV_SOLID_BOX, centre, half_size, material);
}

static void add_ball(RvBuilder *b, RvVec centre, float radius, RvMaterial material)
{
    rv_builder_add(b, RV_SOLID_BALL, centre, (RvVec){radius, radius, radius}, material);
}

static void add_between(RvBuilder *b, RvSolidForm form, RvVec from, RvVec to, float width, float thickness,
                        RvMaterial material)
{
    const RvVec span = rv_vec_sub(to, from), up = rv_vec_unit(span);
    const RvVec right = rv_vec_unit(rv_vec_cross(up, (RvVec){0.13f, 0.07f, 1}));
    add_turned(b, form, rv_vec_mix(from, to, 0.5f),
               (RvVec){width, 0.5f * sqrtf(rv_vec_dot(span, span)), thickness},
               (RvAxes){right, up, rv_vec_cross(right, up)}, material);
}

static void add_rod(RvBuilder *b, RvVec from, RvVec to, float radius, RvMaterial material)
{
    add_between(b, RV_SOLID_CYLINDER, from, to, radius, radius, material);
}

static RvVec draw_offset(RvBuilder *b, RvVec from, float reach)
{
    return rv_vec_add(from, rv_draw_vec(b, (RvVec){-reach, -reach, -reach}, (RvVec){reach, reach, reach}));
}

/* Two jointed segments that hang down, as loosely as @swing says. Returns the far end. */
static RvVec add_limb(RvBuilder *b, RvVec joint, float length, float radius, float swing, RvMaterial material)
{
    for (int segment = 0; segment < 2; segment++) {
        const RvVec end = rv_vec_add(
            joint, rv_vec_scale(rv_vec_unit(draw_offset(b, (RvVec){0, -1, 0}, swing)), length / 2));
        add_ball(b, joint, radius, material);
        add_rod(b, joint, end, radius, material);
        joint = end;
        radius *= 0.8f;
        swing *= 1.5f;
    }
    return joint;
}

void rv_prop_person(RvBuilder *b)
{
    const RvVec tone = rv_vec_scale((RvVec){0.75f, 0.45f, 0.32f}, rv_draw(b, 0.15f, 1));
    const RvMaterial skin = rv_draw_surface(b, RV_PATTERN_PLAIN, tone, 0.05f);
    const RvMaterial hair = rv_draw_surface(b, RV_PATTERN_PLANKS, rv_vec_scale(tone, 0.2f), 0.08f);
    const RvMaterial shirt = rv_draw_material(b, 0.4f), trousers = rv_draw_material(b, 0.3f);
    const float girth = rv_draw(b, 0.9f, 1.3f);
    rv_builder_add(b, RV_SOLID_BALL, (RvVec){0, 1.62f, 0}, (RvVec){0.082f, 0.115f, 0.095f}, skin);
    rv_builder_add(b, RV_SOLID_BALL, (RvVec){0, 1.655f, 0.025f}, (RvVec){0.092f, 0.1f, 0.098f}, hair);
    rv_builder_add(b, RV_SOLID_CONE, (RvVec){0, 1.615f, -0.09f}, (RvVec){0.018f, 0.028f, 0.025f}, skin);
    rv_builder_add(b, RV_SOLID_BALL, (RvVec){0, 1.565f, -0.078f}, (RvVec){0.024f, 0.005f, 0.008f}, hair);
    add_rod(b, (RvVec){0, 1.4f, 0.01f}, (RvVec){0, 1.56f, 0.01f}, 0.048f, skin);
    rv_builder_add(b, RV_SOLID_CYLINDER, (RvVec){0, 1.12f, 0}, (RvVec){0.165f * girth, 0.26f, 0.11f * girth},
                   shirt);
    rv_builder_add(b, RV_SOLID_BALL, (RvVec){0, 1.37f, 0}, (RvVec){0.2f * girth, 0.11f, 0.115f * girth},
                   shirt);
    for (int i = 0; i < 2; i++) {
        const float side = i == 0 ? -1 : 1;
        add_ball(b, (RvVec){0.032f * side, 1.635f, -0.078f}, 0.012f, hair);
        add_ball(b, add_limb(b, (RvVec){0.21f * girth * side, 1.38f, 0}, 0.6f, 0.052f, 0.8f, shirt), 0.045f,
                 skin);
        const RvVec foot = add_limb(b, (RvVec){0.085f * side, 0.88f, 0}, 0.86f, 0.085f, 0.2f, trousers);
        rv_builder_add(b, RV_SOLID_BALL, foot, (RvVec){0.06f, 0.05f, 0.13f}, hair);
    }
}

void rv_prop_animal(RvBuilder *b)
{
    const RvVec colour = rv_vec_mix(rv_draw_colour(b, 0), (RvVec){0.45f, 0.25f, 0.1f}, 0.5f);
    const RvMaterial fur =
        rv_draw_surface(b, rv_draw_int(b, RV_PATTERN_MOTTLED, RV_PATTERN_BLOTCHES), colour, 0.15f);
    const float legs = rv_draw(b, 0.4f, 0.9f), girth = rv_draw(b, 0.18f, 0.32f);
    const RvVec head = draw_offset(b, (RvVec){0.7f, legs + 0.4f, 0}, 0.15f);
    rv_builder_add(b, RV_SOLID_BALL, (RvVec){0, legs + 0.08f, 0}, (RvVec){0.58f, girth, girth}, fur);
    add_rod(b, (RvVec){0.35f, legs + 0.1f, 0}, head, 0.1f, fur);
    rv_builder_add(b, RV_SOLID_BALL, head, (RvVec){0.21f, 0.13f, 0.13f}, fur);
    add_limb(b, (RvVec){-0.57f, legs + 0.12f, 0}, 0.5f, 0.03f, 1.5f, fur);
    for (int i = 0; i < 4; i++) {
        const float side = i & 1 ? -1 : 1;
        add_limb(b, (RvVec){i & 2 ? -0.35f : 0.35f, legs, 0.5f * girth * side}, legs, 0.07f, 0.2f, fur);
        if (i < 2)
            rv_builder_add(b, RV_SOLID_CONE, rv_vec_add(head, (RvVec){-0.07f, 0.15f, 0.08f * side}),
                           (RvVec){0.04f, 0.08f, 0.04f}, fur);
    }
}

static RvMaterial draw_foliage(RvBuilder *b, float period)
{
    const RvVec green = rv_draw_vec(b, (RvVec){0.03f, 0.1f, 0.01f}, (RvVec){0.22f, 0.3f, 0.07f});
    return rv_draw_surface(b, RV_PATTERN_MOTTLED, green, period);
}

void rv_prop_tree(RvBuilder *b)
{
    const RvMaterial bark = rv_draw_surface(b, RV_PATTERN_PLANKS, (RvVec){0.16f, 0.11f, 0.07f}, 0.4f);
    const RvMaterial leaves = draw_foliage(b, 0.25f);
    const RvVec crown = draw_offset(b, (RvVec){0, 4.2f, 0}, 0.6f);
    add_rod(b, (RvVec){0, -0.5f, 0}, crown, rv_draw(b, 0.1f, 0.28f), bark);
    if (rv_draw_chance(b, 0.3f)) {
        for (int tier = 0; tier < 7; tier++) {
            const float radius = 1.7f - 0.22f * (float)tier;
            rv_builder_add(b, RV_SOLID_CONE, rv_vec_scale(crown, 0.5f + 0.17f * (float)tier),
                           (RvVec){radius, 0.8f, radius}, leaves);
        }
        return;
    }
    for (int branch = 0; branch < 7; branch++) {
        const RvVec tip = draw_offset(b, crown, 1.5f);
        add_rod(b, rv_vec_scale(crown, 0.6f), tip, 0.05f, bark);
        for (int tuft = 0; tuft < 6; tuft++) {
            const RvVec centre = draw_offset(b, tip, 0.7f);
            rv_builder_add(b, RV_SOLID_BALL, centre, draw_offset(b, (RvVec){0.45f, 0.35f, 0.45f}, 0.22f),
                           leaves);
        }
    }
}

void rv_prop_plant(RvBuilder *b)
{
    const RvMaterial leaves = draw_foliage(b, 0.1f), bloom = rv_draw_material(b, 0.2f);
    const float breadth = rv_draw(b, 0.02f, 0.1f);
    const gboolean flowers = rv_draw_chance(b, 0.4f);
    for (int i = rv_draw_int(b, 6, 16); i > 0; i--) {
        const RvVec bend = draw_offset(b, (RvVec){0, 0.55f, 0}, 0.25f);
        const RvVec tip = draw_offset(b, rv_vec_scale(bend, 1.7f), 0.25f);
        add_rod(b, (RvVec){0}, bend, 0.01f, leaves);
        add_between(b, RV_SOLID_BALL, rv_vec_scale(bend, 0.9f), tip, breadth, 0.012f, leaves);
        if (flowers)
            add_ball(b, tip, 0.07f, bloom);
    }
}

void rv_prop_car(RvBuilder *b)
{
    RvMaterial paint = rv_draw_surface(b, RV_PATTERN_PLAIN, rv_draw_colour(b, 0.5f), 1);
    RvMaterial dark = rv_draw_surface(b, RV_PATTERN_PLAIN, (RvVec){0.02f, 0.025f, 0.03f}, 1);
    paint.gloss = dark.gloss = 0.8f;
    const float cabin = rv_draw(b, 0.9f, 1.5f);
    add_box(b, (RvVec){0, 0.58f, 0}, (RvVec){0.86f, 0.3f, 2.1f}, paint);
    add_box(b, (RvVec){0, 1.1f, -0.3f}, (RvVec){0.74f, 0.25f, cabin}, dark);
    rv_builder_add(b, RV_SOLID_BALL, (RvVec){0, 1.35f, -0.3f}, (RvVec){0.85f, 0.12f, cabin * 1.2f}, paint);
    for (int i = 0; i < 4; i++) {
        const float x = i & 1 ? -1 : 1;
        const float z = i & 2 ? -1.3f : 1.3f;
        add_rod(b, (RvVec){0.65f * x, 0.32f, z}, (RvVec){0.9f * x, 0.32f, z}, 0.32f, dark);
    }
}

void rv_prop_pole(RvBuilder *b)
{
    const RvMaterial metal = rv_draw_surface(b, RV_PATTERN_PLAIN, rv_draw_colour(b, 0.1f), 1);
    const RvVec top = {0, rv_draw(b, 2.2f, 6), 0};
    add_rod(b, (RvVec){0}, top, rv_draw(b, 0.035f, 0.09f), metal);
    const RvMaterial sign = rv_draw_material(b, 0.6f);
    add_box(b, top, rv_draw_vec(b, (RvVec){0.2f, 0.1f, 0.02f}, (RvVec){0.6f, 0.45f, 0.1f}), sign);
}

void rv_prop_fence(RvBuilder *b)
{
    const RvMaterial wood = rv_draw_material(b, 1);
    const float gap = rv_draw(b, 0.2f, 1), thickness = rv_draw(b, 0.02f, 0.06f);
    for (int post = -6; post <= 6; post++)
        add_box(b, (RvVec){gap * (float)post, 0.55f, 0}, (RvVec){thickness, 0.55f, thickness}, wood);
    for (int rail = 1; rail <= 2; rail++)
        add_box(b, (RvVec){0, 0.45f * (float)rail, 0}, (RvVec){6 * gap, thickness, 0.015f}, wood);
}

static void add_legs(RvBuilder *b, RvVec top, RvMaterial material)
{
    const float radius = rv_draw(b, 0.015f, 0.04f);
    add_box(b, (RvVec){0, top.y, 0}, (RvVec){top.x, 0.025f, top.z}, material);
    for (int i = 0; i < 4; i++) {
        const RvVec foot = {(i & 1 ? -0.88f : 0.88f) * top.x, 0, (i & 2 ? -0.88f : 0.88f) * top.z};
        add_rod(b, foot, (RvVec){foot.x, top.y, foot.z}, radius, material);
    }
}

static void add_clutter(RvBuilder *b, RvVec top)
{
    for (int i = rv_draw_int(b, 0, 4); i > 0; i--) {
        RvBuilder on_top = *b;
        const RvVec spot = rv_draw_vec(b, (RvVec){-top.x, top.y, -top.z}, top);
        rv_builder_drop(&on_top,
                        rv_vec_add(b->origin, rv_axes_to_world(&b->axes, rv_vec_scale(spot, b->scale))),
                        rv_draw(b, 0.12f, 0.4f));
        rv_prop_object(&on_top);
    }
}

static void add_shelves(RvBuilder *b, RvMaterial material)
{
    const RvVec half = rv_draw_vec(b, (RvVec){0.35f, 0.6f, 0.15f}, (RvVec){0.9f, 1.1f, 0.25f});
    const RvMaterial books = rv_draw_surface(b, RV_PATTERN_PATCHWORK, material.colour, 0.2f);
    add_box(b, (RvVec){0, half.y, half.z}, (RvVec){half.x, half.y, 0.01f}, material);
    add_box(b, (RvVec){-half.x, half.y, 0}, (RvVec){0.015f, half.y, half.z}, material);
    add_box(b, (RvVec){half.x, half.y, 0}, (RvVec){0.015f, half.y, half.z}, material);
    for (int shelf = 0; shelf <= 4; shelf++) {
        const float y = half.y * (float)shelf / 2, filled = rv_draw(b, 0.2f, 0.95f);
        add_box(b, (RvVec){0, y, 0}, (RvVec){half.x, 0.015f, half.z}, material);
        add_box(b, (RvVec){half.x * (1 - filled), y + 0.12f, 0},
                (RvVec){half.x * filled, 0.11f, half.z * 0.7f}, books);
    }
}

void rv_prop_furniture(RvBuilder *b)
{
    const RvMaterial main = rv_draw_material(b, 1.5f), trim = rv_draw_material(b, 1);
    const RvVec top = rv_draw_vec(b, (RvVec){0.4f, 0.6f, 0.3f}, (RvVec){1, 0.9f, 0.5f});
    switch (rv_draw_int(b, 0, 5)) {
    case 0: /* A table. */
        add_legs(b, top, main);
        add_clutter(b, top);
        break;
    case 1: /* A chair. */
        add_legs(b, (RvVec){0.23f, 0.45f, 0.23f}, main);
        add_box(b, (RvVec){0, 0.85f, 0.22f}, (RvVec){0.23f, 0.1f, 0.02f}, trim);
        for (int i = -1; i <= 1; i++)
            add_rod(b, (RvVec){0.2f * (float)i, 0.45f, 0.22f}, (RvVec){0.2f * (float)i, 0.85f, 0.22f}, 0.018f,
                    main);
        break;
    case 2: /* A sofa or a bed. */
        add_box(b, (RvVec){0, 0.25f, 0}, (RvVec){top.x, 0.25f, 2 * top.z}, main);
        add_box(b, (RvVec){0, 0.5f, 2 * top.z}, (RvVec){top.x, 0.5f, 0.1f}, main);
        for (int i = -1; i <= 1; i += 2)
            rv_builder_add(b, RV_SOLID_BALL, (RvVec){0.5f * top.x * (float)i, 0.62f, 1.5f * top.z},
                           (RvVec){0.45f * top.x, 0.2f, 0.16f}, trim);
        break;
    case 3:
        add_shelves(b, main);
        break;
    case 4: /* A standing lamp. */
        add_rod(b, (RvVec){0}, (RvVec){0, 1.5f, 0}, 0.018f, main);
        rv_builder_add(b, RV_SOLID_CONE, (RvVec){0, 1.6f, 0}, (RvVec){0.24f, 0.2f, 0.24f}, trim);
        break;
    default: /* A cupboard. */
        add_box(b, (RvVec){0, top.y / 2, 0}, (RvVec){top.x, top.y / 2, top.z}, main);
        add_box(b, (RvVec){0, top.y, 0}, (RvVec){top.x + 0.02f, 0.02f, top.z + 0.02f}, trim);
        add_clutter(b, top);
    }
}

/* A body with parts stuck on at any angle: toys, tools and sculptures. */
static void add_assembly(RvBuilder *b, RvMaterial material)
{
    RvVec joint = {0, 0.3f, 0};
    rv_builder_add(b, RV_SOLID_BALL, joint, draw_offset(b, (RvVec){0.3f, 0.35f, 0.3f}, 0.08f), material);
    for (int i = rv_draw_int(b, 3, 9); i > 0; i--) {
        const RvVec end = rv_draw_vec(b, (RvVec){-0.6f, 0.1f, -0.4f}, (RvVec){0.6f, 1.15f, 0.4f});
        const RvVec girth = rv_draw_vec(b, (RvVec){0.1f, 0.1f, 0}, (RvVec){0.45f, 0.4f, 0});
        add_between(b, rv_draw_int(b, 0, RV_N_SOLIDS - 1), joint, end, rv_square(girth.x), rv_square(girth.y),
                    material);
        if (rv_draw_chance(b, 0.4f))
            joint = rv_vec_mix(joint, end, 0.8f);
        if (rv_draw_chance(b, 0.3f))
            material = rv_draw_material(b, 0.8f);
    }
}

void rv_prop_object(RvBuilder *b)
{
    const RvMaterial material = rv_draw_material(b, 0.9f);
    const RvVec half = rv_draw_vec(b, (RvVec){0.15f, 0.2f, 0.08f}, (RvVec){0.5f, 0.55f, 0.4f});
    const RvVec centre = {0, half.y, 0}, round = {half.x, half.y, half.x};
    switch (rv_draw_int(b, 0, 6)) {
    case 0:
        add_box(b, centre, half, material);
        break;
    case 1:
        rv_builder_add(b, rv_draw_int(b, RV_SOLID_BALL, RV_SOLID_CONE), centre, round, material);
        break;
    case 2: /* A bottle or a vase. */
        rv_builder_add(b, rv_draw_int(b, RV_SOLID_BALL, RV_SOLID_CYLINDER), centre, round, material);
        add_rod(b, centre, (RvVec){0, 2.8f * half.y, 0}, 0.35f * half.x, material);
        break;
    case 3:
        rv_builder_add(b, RV_SOLID_CYLINDER, (RvVec){0, 0.17f, 0}, (RvVec){0.2f, 0.17f, 0.2f}, material);
        rv_prop_plant(b);
        break;
    default:
        add_assembly(b, material);
    }
}
