/* The plate's kernels and the layered warp, against closed forms and plain twins. */
#include "rv-hairs.h"
#include "rv-layered-warp.h"
#include "rv-morphology.h"
#include "rv-test.h"

enum { WIDTH = 160, HEIGHT = 120, RADIUS = 30 };

static const RvRgba subject = {0.9f, 0.3f, 0.1f, 1};

/* A disc before a wall, both known at every place. Places are in pixels of the plate. */
typedef struct {
    float scale; /* Of the logistic curve by which the disc's alpha falls. */
    float near, far;
    float hair; /* How far a level hair stands off its right side. */
} Scene;

static float depth_inside(float x, float y)
{
    return RADIUS - hypotf(x - WIDTH / 2.0f, y - HEIGHT / 2.0f);
}

static float alpha_at(const Scene *scene, float x, float y)
{
    const gboolean is_hair =
        fabsf(y - HEIGHT / 2.0f - 0.5f) < 0.5f && x > WIDTH / 2.0f && depth_inside(x, y) > -scene->hair;
    return rv_max(1 / (1 + expf(-depth_inside(x, y) / scene->scale)), is_hair && scene->hair > 0 ? 0.4f : 0);
}

static RvRgba wall_at(float y)
{
    return (RvRgba){0.2f, 0.5f, 0.6f + 0.0005f * y, 1};
}

static RvPicture *paint_scene(const Scene *scene, int enlargement)
{
    RvPicture *picture = rv_picture_new(WIDTH * enlargement, HEIGHT * enlargement, FALSE);
    for (int row = 0; row < picture->height; row++) {
        for (int column = 0; column < picture->width; column++) {
            const float x = ((float)column + 0.5f) / (float)enlargement,
                        y = ((float)row + 0.5f) / (float)enlargement;
            const RvRgba colour = RV_LEVELS * (wall_at(y) + alpha_at(scene, x, y) * (subject - wall_at(y)));
            rv_picture_set(picture, column, row, (RvPixel){{colour[0], colour[1], colour[2]}, RV_LEVELS});
        }
    }
    return picture;
}

static RvImage *map_scene(const Scene *scene, int enlargement)
{
    RvImage *map = rv_image_new(WIDTH * enlargement, HEIGHT * enlargement, 1);
    const float step = 1 / (float)enlargement;
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++)
            rv_image_row(map, 0, y)[x] = depth_inside(((float)x + 0.5f) * step, ((float)y + 0.5f) * step) > 0
                                             ? scene->near
                                             : scene->far;
    return map;
}

/* As the stage does. With an @uncertainty of 0 the depth is taken as it is. */
static RvPlate make_plate(const RvPicture *picture, const RvImage *nearness, float uncertainty,
                          gboolean is_video)
{
    RvPlate plate;
    g_autoptr(RvImage) doubt =
        uncertainty > 0 ? rv_image_new_filled(nearness->width, nearness->height, uncertainty) : NULL;
    RvPlateWork work = {.plate = &plate,
                        .picture = picture,
                        .nearness = nearness,
                        .uncertainty = doubt,
                        .least_step = 0.06f,
                        .greatest_stretch = doubt ? 0.3f : 0,
                        .band = 6,
                        .reach = 16,
                        .is_video = is_video};
    rv_plate_find_cells(&work, 0);
    if (doubt)
        rv_plate_ease(&work);
    rv_plate_matte(&work);
    rv_plate_blend(&work);
    rv_plate_add_texture(&work);
    rv_plate_unmix(&work);
    rv_plate_work_clear(&work);
    return plate;
}

static RvPlate make_scenes_plate(const Scene *scene, float uncertainty, gboolean is_video)
{
    g_autoptr(RvPicture) picture = paint_scene(scene, 1);
    g_autoptr(RvImage) nearness = map_scene(scene, 1);
    return make_plate(picture, nearness, uncertainty, is_video);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvPlate, rv_plate_clear)

static float levels_apart(RvRgba a, RvRgba b)
{
    return RV_LEVELS * rv_max(fabsf(a[0] - b[0]), rv_max(fabsf(a[1] - b[1]), fabsf(a[2] - b[2])));
}

static void test_cells_lie_around_the_outline(void)
{
    g_auto(RvPlate) plate = make_scenes_plate(&(Scene){0.3f, 0.8f, 0.1f}, 0, FALSE);
    int within_band = 0, expected = 0, hidden_in_middle_row = 0;
    for (guint i = 0; i < plate.cells->len; i++) {
        const RvPlateCell *cell = &g_array_index(plate.cells, RvPlateCell, i);
        const float inside = depth_inside((float)cell->x + 0.5f, (float)cell->y + 0.5f);
        g_assert_cmpfloat_with_epsilon(cell->near, 0.8, 1e-5);
        g_assert_cmpfloat_with_epsilon(cell->far, 0.1, 1e-5);
        if (cell->kind == RV_CELL_SOFT)
            g_assert_cmpfloat_with_epsilon(cell->distance, inside, 0.8);
        within_band += fabsf(inside) < 5;
        hidden_in_middle_row += cell->y == HEIGHT / 2 && inside > 0;
    }
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            expected += fabsf(depth_inside((float)x + 0.5f, (float)y + 0.5f)) < 5;
    g_assert_cmpint(within_band, ==, expected);
    g_assert_cmpint(hidden_in_middle_row, ==, 2 * ((int)(16 * 0.7) + 3));
}

/* A logistic edge rises by 1 in all, and by 1 / (4 scale) at its steepest. A smooth step of that slope has a
 * half width of 3 scales. */
static void test_blur_and_matte_are_found(void)
{
    static const float scales[] = {1, 2, 3};
    for (gsize n = 0; n < G_N_ELEMENTS(scales); n++) {
        const Scene scene = {scales[n], 1, 0};
        g_auto(RvPlate) plate = make_scenes_plate(&scene, 0, FALSE);
        for (guint i = 0; i < plate.cells->len; i++) {
            const RvPlateCell *cell = &g_array_index(plate.cells, RvPlateCell, i);
            g_assert_cmpfloat_with_epsilon(cell->edge.blur, 3 * scene.scale, scene.scale);
            g_assert_cmpfloat_with_epsilon(
                1 - cell->clear, alpha_at(&scene, (float)cell->x + 0.5f, (float)cell->y + 0.5f), 0.2);
        }
    }
}

/* The plate, or the picture where it has no cell, must be the wall wherever an eye may see it. */
static float measure_ghost(const RvPlate *plate, const Scene *scene, int enlargement)
{
    g_autoptr(RvPicture) picture = paint_scene(scene, enlargement);
    g_auto(RvPlateRow) row = rv_plate_row_new(plate, picture->width);
    float worst = 0;
    for (int line = 0; line < picture->height; line++) {
        rv_plate_read_row(plate, picture, (RvRect){0, 0, picture->width, picture->height}, line, &row);
        for (int column = 0; column < picture->width; column++) {
            const float x = ((float)column + 0.5f) / (float)enlargement,
                        y = ((float)line + 0.5f) / (float)enlargement;
            if (depth_inside(x, y) < 4)
                worst = rv_max(worst, levels_apart(row.origin[column] ? row.behind[column]
                                                                      : rv_encoded_at(picture, column, line),
                                                   wall_at(y)));
        }
    }
    return worst;
}

static void test_plate_is_the_wall_at_every_size(void)
{
    static const Scene scenes[] = {{0.3f, 1, 0}, {1, 1, 0}, {2.5f, 0.7f, 0.2f}};
    for (gsize n = 0; n < G_N_ELEMENTS(scenes); n++) {
        g_auto(RvPlate) plate = make_scenes_plate(&scenes[n], 0, FALSE);
        for (int enlargement = 1; enlargement <= 4; enlargement++)
            g_assert_cmpfloat(measure_ghost(&plate, &scenes[n], enlargement), <=, 5);
    }
}

static void test_a_videos_blur_leaves_the_plate(void)
{
    const Scene scene = {2, 1, 0};
    g_auto(RvPlate) plate = make_scenes_plate(&scene, 0, TRUE);
    const int first = g_array_index(plate.row_starts, int, HEIGHT / 2),
              end = g_array_index(plate.row_starts, int, HEIGHT / 2 + 1);
    for (int i = first; i < end; i++)
        g_assert_cmpfloat(
            levels_apart(g_array_index(plate.cells, RvPlateCell, i).behind, wall_at(HEIGHT / 2.0f)), <=, 10);
}

static void test_lines_are_told_apart(void)
{
    g_autoptr(RvImage) distances = rv_image_new(WIDTH, HEIGHT, 1);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const float outside = -depth_inside((float)x + 0.5f, (float)y + 0.5f);
            rv_image_row(distances, 0, y)[x] = outside > 0 && outside < 30 ? outside : 0;
        }
    }
    for (int passes = 0; passes < 2; passes++) {
        g_autoptr(RvPicture) picture = paint_scene(&(Scene){.scale = 0.3f, .hair = passes ? 50 : 20}, 1);
        g_autofree guint8 *lines = rv_find_hairs(picture, distances, 6, 30);
        int count = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            count += lines[i] != RV_NO_LINE;
        for (int x = WIDTH / 2 + RADIUS + 5; x < WIDTH / 2 + RADIUS + 19; x++)
            g_assert_cmpint(lines[HEIGHT / 2 * WIDTH + x], ==, passes ? RV_PASSING_LINE : RV_HAIR);
        g_assert_cmpint(count, <=, passes ? 28 : 18);
    }
}

/* The ease is measured in percent of the size, so it needs a plate of a photo's size to show. */
static void test_an_unsure_step_is_eased(void)
{
    enum { ENLARGEMENT = 5 };
    const Scene scene = {0.06f, 0.5f, 0.3f};
    g_autoptr(RvPicture) picture = paint_scene(&scene, ENLARGEMENT);
    g_autoptr(RvImage) sharp = map_scene(&scene, ENLARGEMENT);
    g_auto(RvPlate) sure = make_plate(picture, sharp, 0.05f, FALSE);
    g_auto(RvPlate) unsure = make_plate(picture, sharp, 0.2f, FALSE);
    g_auto(RvPlate) great = make_scenes_plate(&(Scene){0.3f, 0.9f, 0.3f}, 0.9f, FALSE);
    g_assert_true(sure.cells->len > 0 && unsure.cells->len == 0 && great.cells->len > 0);
    g_assert_cmpfloat(rv_test_largest_difference(sure.eased, sharp), <, 1e-5);
    const float *row = rv_image_row(unsure.eased, 0, sharp->height / 2);
    for (int x = sharp->width / 2; x < sharp->width - 1; x++) {
        g_assert_cmpfloat(row[x] - row[x + 1], >, -1e-6);
        g_assert_cmpfloat(row[x] - row[x + 1], <=, 0.3 / rv_image_length(sharp, 1));
    }
}

/* Whatever the picture and the map, both layers keep within the picture's colours. */
static void test_layers_have_possible_colours(void)
{
    for (guint32 seed = 1; seed <= 12; seed++) {
        g_autoptr(RvImage) noise =
            rv_test_noise(WIDTH / (int)(1 + seed % 4), HEIGHT / (int)(1 + seed % 3), 3, seed);
        g_autoptr(RvImage) colours = rv_image_resize(noise, WIDTH, HEIGHT, RV_FILTER_LINEAR);
        rv_image_rescale(colours, 0.4f, 0.3f);
        g_autoptr(RvPicture) picture = rv_picture_from_image(colours);
        g_autoptr(RvImage) blobs = rv_test_noise(9, 7, 1, seed);
        g_autoptr(RvImage) nearness = rv_image_resize(blobs, WIDTH, HEIGHT, RV_FILTER_LINEAR);
        for (gsize i = 0; i < rv_image_area(nearness); i++)
            nearness->data[i] = roundf(2 * nearness->data[i]) / 2;
        g_auto(RvPlate) plate = make_plate(picture, nearness, seed % 2 ? 0.1f : 0, seed % 4 == 0);
        g_assert_cmpuint(plate.cells->len, >, 0);
        for (guint i = 0; i < plate.cells->len; i++) {
            const RvPlateCell *cell = &g_array_index(plate.cells, RvPlateCell, i);
            const RvRgba over_grey = cell->colour + cell->clear * (0.5f - cell->behind);
            g_assert_cmpfloat(levels_apart(cell->behind, (RvRgba){0} + 0.5f), <=, 0.2 * RV_LEVELS + 1);
            g_assert_cmpfloat(levels_apart(over_grey, (RvRgba){0} + 0.5f), <=, 0.2 * RV_LEVELS + 6);
        }
    }
}

/* At whole shifts, a view is the near layer at its place over the ground at its own. */
static void test_layered_warp_is_the_composite(void)
{
    const Scene scene = {1.5f, 0.75f, 0.25f};
    g_autoptr(RvImage) wall = rv_test_noise(4 * WIDTH, 1, 1, 3);
    const RvRgba *ground = (const RvRgba *)wall->data;
    RvRgba padded[WIDTH + 2 * RV_ROW_MARGIN], *pixels = padded + RV_ROW_MARGIN, view[WIDTH];
    float alpha[WIDTH], nearness[WIDTH];
    g_auto(RvPlateRow) plate = rv_plate_row_new(&(RvPlate){.width = WIDTH}, WIDTH);
    for (int x = 0; x < WIDTH; x++) {
        const float inside = depth_inside((float)x + 0.5f, HEIGHT / 2.0f);
        alpha[x] = rv_smoothstep(-4, 4, inside);
        wall->data[4 * x + 3] = 1;
        pixels[x] = ground[x] + alpha[x] * (subject - ground[x]);
        nearness[x] = inside > 0 ? scene.near : scene.far;
        plate.origin[x] = inside > -8 && inside < 20 ? RV_ORIGIN_INVENTED : RV_ORIGIN_UNKNOWN;
        plate.behind[x] = ground[x];
        plate.clear[x] = 1 - alpha[x];
        plate.near[x] = scene.near;
        plate.far[x] = scene.far;
    }
    rv_row_extend(pixels, WIDTH);
    RvLayeredRow *layers = rv_layered_row_new(WIDTH, 0);
    rv_layered_row_load(layers, &(RvSourceRow){pixels, nearness, WIDTH, .is_opaque = TRUE}, &plate);
    for (int shift = -7; shift <= 7; shift += 2) {
        rv_layered_row_warp(layers, &(RvWarp){4 * (float)shift, 0.5f, 2, RV_FILL_PLATE}, view);
        for (int x = 10; x < WIDTH - 10; x++) {
            const RvRgba behind = ground[x + shift];
            g_assert_cmpfloat(levels_apart(view[x], behind + alpha[x - shift] * (subject - behind)), <, 0.1);
        }
    }
    rv_layered_row_free(layers);
}

static float dilate_plainly(const RvImage *image, int x, int y, int radius)
{
    const float sign = radius < 0 ? -1 : 1;
    float greatest = -INFINITY;
    for (int dy = -ABS(radius); dy <= ABS(radius); dy++)
        for (int dx = -ABS(radius); dx <= ABS(radius); dx++)
            greatest = rv_max(greatest, sign * rv_image_at(image, 0, x + dx, y + dy));
    return sign * greatest;
}

static void test_dilation(void)
{
    for (int radius = -9; radius <= 9; radius++) {
        g_autoptr(RvImage) noise = rv_test_noise(11 + radius, 23, 1, 10 + radius);
        g_autoptr(RvImage) dilated = rv_dilate_square(noise, radius);
        for (int y = 0; y < noise->height; y++)
            for (int x = 0; x < noise->width; x++)
                g_assert_cmpfloat(rv_image_at(dilated, 0, x, y), ==, dilate_plainly(noise, x, y, radius));
    }
    g_autoptr(RvImage) dot = rv_image_new(61, 61, 1);
    rv_image_row(dot, 0, 30)[30] = 1;
    g_autoptr(RvImage) disc = rv_dilate(dot, 24);
    /* A regular octagon of that mean radius, whose last step of a pixel each way is taken only in part. */
    const float apothem = 24 * RV_PI / 8 / tanf(RV_PI / 8);
    for (int y = 0; y < 61; y++) {
        for (int x = 0; x < 61; x++) {
            const int dx = ABS(x - 30), dy = ABS(y - 30);
            const float outside = rv_max((float)MAX(dx, dy), (float)(dx + dy) / (float)G_SQRT2) - apothem;
            if (fabsf(outside) > 1)
                g_assert_cmpfloat_with_epsilon(rv_image_at(disc, 0, x, y), outside < 0, 0.1);
        }
    }
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_func("/plate/cells-lie-around-the-outline", test_cells_lie_around_the_outline);
    g_test_add_func("/plate/blur-and-matte-are-found", test_blur_and_matte_are_found);
    g_test_add_func("/plate/is-the-wall-at-every-size", test_plate_is_the_wall_at_every_size);
    g_test_add_func("/plate/a-videos-blur-leaves-it", test_a_videos_blur_leaves_the_plate);
    g_test_add_func("/plate/lines-are-told-apart", test_lines_are_told_apart);
    g_test_add_func("/plate/an-unsure-step-is-eased", test_an_unsure_step_is_eased);
    g_test_add_func("/plate/layers-have-possible-colours", test_layers_have_possible_colours);
    g_test_add_func("/plate/layered-warp-is-the-composite", test_layered_warp_is_the_composite);
    g_test_add_func("/plate/dilation", test_dilation);
    return g_test_run();
}
