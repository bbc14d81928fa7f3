/* Blobs, turning, snapping and steepening, on shapes whose answers are known. */
#include "rv-blobs.h"
#include "rv-filters.h"
#include "rv-snap.h"
#include "rv-steepen.h"
#include "rv-test.h"
#include "rv-turn.h"

/* Pixels above the level have the same number exactly if they touch, and each side of one is counted once. */
static void test_blobs(void)
{
    for (guint32 seed = 1; seed <= 20; seed++) {
        g_autoptr(RvImage) noise = rv_test_noise(31, 17, 1, seed);
        int numbers[31 * 17] = {0}, area = 0, outline = 0;
        g_autoptr(GArray) blobs = rv_find_blobs(noise, 0.6f, numbers);
        for (int i = 0; i < 31 * 17; i++) {
            g_assert_cmpint(numbers[i] > 0, ==, noise->data[i] > 0.6f);
            area += numbers[i] > 0;
            for (int way = 0; way < 9 && numbers[i]; way++) {
                const int x = i % 31 + way % 3 - 1, y = i / 31 + way / 3 - 1;
                const int other = x >= 0 && x < 31 && y >= 0 && y < 17 ? numbers[y * 31 + x] : 0;
                g_assert_true(other == 0 || other == numbers[i]);
                outline += way % 2 && other == 0;
            }
        }
        for (guint i = 0; i < blobs->len; i++) {
            area -= g_array_index(blobs, RvBlob, i).area;
            outline -= g_array_index(blobs, RvBlob, i).outline;
        }
        g_assert_true(area == 0 && outline == 0 && blobs->len > 1);
    }
}

static void test_a_quarter_turn_brings_the_right_to_the_top(void)
{
    g_autoptr(RvImage) image = rv_test_noise(7, 4, 2, 1);
    int width, height;
    rv_turned_size(image, RV_PI / 2, &width, &height);
    g_assert_true(width == 4 && height == 7);
    g_autoptr(RvImage) turned = rv_turn(image, RV_PI / 2, width, height, 9);
    for (int i = 0; i < 2 * 28; i++)
        g_assert_cmpfloat_with_epsilon(turned->data[i], rv_image_at(image, i / 28, 6 - i % 28 / 4, i % 4),
                                       1e-5);
    g_autoptr(RvImage) slanted = rv_turn(image, 0.7f, 12, 12, 9);
    g_assert_cmpfloat(slanted->data[0], ==, 9);
}

static RvImage *draw_disc(float x0, float y0, float radius, int channels)
{
    RvImage *image = rv_image_new(160, 120, channels);
    for (int i = 0; i < 160 * 120; i++)
        image->data[i] =
            rv_clamp(radius + 0.5f - hypotf((float)(i % 160) - x0, floorf((float)i / 160) - y0), 0, 1);
    return image;
}

static int count_misplaced(const RvImage *map, const RvImage *truth)
{
    int count = 0;
    for (gsize i = 0; i < rv_image_area(map); i++)
        count += fabsf(map->data[i] - truth->data[i]) > 0.6f;
    return count;
}

static void test_steps_snap_to_the_outline(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autoptr(RvImage) truth = draw_disc(80, 60, 35, 1);
    g_autoptr(RvImage) colour = rv_test_noise(160, 120, 3, 2);
    rv_image_rescale(colour, 0.1f, 0.2f);
    for (gsize i = 0; i < rv_image_area(truth); i++)
        colour->data[i] += 0.5f * truth->data[i];
    for (int round = 0; round < 8; round++) {
        const float angle = (float)g_rand_double_range(random, 0, 2 * G_PI), shift = round % 2 ? 2.5f : 0,
                    growth = round % 2   ? 0
                             : round % 4 ? 2.5f
                                         : -2.5f;
        g_autoptr(RvImage) map =
            draw_disc(80 + shift * cosf(angle), 60 + shift * sinf(angle), 35 + growth, 1);
        g_autoptr(RvImage) snapped = rv_snap_steps(map, colour, 5);
        g_assert_cmpint(count_misplaced(snapped, truth), <, count_misplaced(map, truth) / 10);
        g_assert_true(rv_image_at(snapped, 0, 80, 60) == 1 && rv_image_at(snapped, 0, 10, 10) == 0);
    }
    g_autoptr(RvImage) same = rv_snap_steps(truth, colour, 5);
    g_assert_cmpfloat(rv_test_largest_difference(same, truth), ==, 0);
}

static void test_steepening_keeps_a_step_in_place_and_within_its_sides(void)
{
    g_autoptr(RvImage) soft = rv_image_new(60, 20, 1);
    for (int i = 0; i < 60 * 20; i++)
        soft->data[i] = rv_smoothstep(24, 36, (float)(i % 60));
    g_autoptr(RvImage) all = rv_image_new_filled(soft->width, soft->height, 1);
    g_autoptr(RvImage) steep = rv_steepen(soft, 6, 2, all);
    for (int x = 0; x < 60; x++) {
        const float before = soft->data[x] - 0.5f, after = rv_image_at(steep, 0, x, 10) - 0.5f;
        g_assert_true(fabsf(after) <= 0.5f && before * after >= before * before - 1e-6f);
        g_assert_cmpfloat_with_epsilon(after, 0.5f - rv_image_at(steep, 0, 60 - x, 10), 1e-5);
    }
    g_assert_cmpfloat(rv_image_at(steep, 0, 33, 10), >, soft->data[33] + 0.1f);
}

static void test_steepening_equals_its_plain_twin(void)
{
    enum { WIDTH = 150, HEIGHT = 12, RADIUS = 5 };
    g_autoptr(RvImage) map = rv_test_noise(WIDTH, HEIGHT, 1, 1);
    g_autoptr(RvImage) share = rv_test_noise(WIDTH, HEIGHT, 1, 2);
    for (int y = 0; y < HEIGHT; y++)
        memset(rv_image_row(share, 0, y) + 7 * y, 0, 70 * sizeof(float));
    g_autoptr(RvImage) blurred = rv_gaussian(map, 0.8f * RADIUS);
    g_autoptr(RvImage) steep = rv_steepen(map, RADIUS, 2, share);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        float low = INFINITY, high = -INFINITY;
        for (int dy = -RADIUS; dy <= RADIUS; dy++) {
            for (int dx = -RADIUS; dx <= RADIUS; dx++) {
                low = rv_min(low, rv_image_at(map, 0, i % WIDTH + dx, i / WIDTH + dy));
                high = rv_max(high, rv_image_at(map, 0, i % WIDTH + dx, i / WIDTH + dy));
            }
        }
        const float whole = rv_clamp(3 * map->data[i] - 2 * blurred->data[i], low, high);
        g_assert_cmpfloat_with_epsilon(steep->data[i], rv_mix(map->data[i], whole, share->data[i]), 1e-5);
    }
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_func("/outlines/blobs", test_blobs);
    g_test_add_func("/outlines/a-quarter-turn", test_a_quarter_turn_brings_the_right_to_the_top);
    g_test_add_func("/outlines/steps-snap", test_steps_snap_to_the_outline);
    g_test_add_func("/outlines/steepening", test_steepening_keeps_a_step_in_place_and_within_its_sides);
    g_test_add_func("/outlines/steepening-twin", test_steepening_equals_its_plain_twin);
    return g_test_run();
}
