/* Resampling, filters and statistics against closed forms. */
#include "rv-filters.h"
#include "rv-srgb.h"
#include "rv-statistics.h"
#include "rv-test.h"
#include "rv-upsample.h"

static void test_decay(void)
{
    for (int i = 0; i < 4000; i++)
        g_assert_cmpfloat_with_epsilon(rv_decay((float)i / 100) / exp(-i / 100.0), 1, 2e-5);
    g_assert_cmpfloat(rv_decay(1e30f), >, 0);
}

static void test_srgb(void)
{
    g_assert_cmpfloat_with_epsilon(rv_srgb_to_linear(0.5f), 0.21404, 1e-5);
    for (int byte = 0; byte < 256; byte++)
        g_assert_cmpint(rv_srgb_byte(rv_srgb_tables(), rv_srgb_tables()->to_linear[byte]), ==, byte);
}

static void test_quantile(void)
{
    for (int count = 1; count < 300; count += 7) {
        g_autoptr(RvImage) values = rv_test_noise(count, 1, 1, count);
        const float found = rv_quantile(values->data, count, 0.3f);
        int below = 0;
        for (int i = 0; i < count; i++)
            below += values->data[i] < found;
        g_assert_cmpint(below, ==, rv_round(0.3f * (float)(count - 1)));
    }
    g_assert_cmpfloat(rv_quantile((const float[]){NAN, 2, INFINITY}, 3, 1), ==, 2);
}

static void test_correlation(void)
{
    g_assert_cmpfloat_with_epsilon(
        rv_correlation((const float[]){1, 2, 3, 4}, (const float[]){1, 3, 2, 4}, 4), 0.8, 1e-9);
    g_assert_cmpfloat(rv_correlation((const float[]){1, 2}, (const float[]){5, 5}, 2), ==, 0);
}

static RvImage *new_plane(int width, int height)
{
    RvImage *plane = rv_image_new(width, height, 1);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            rv_image_row(plane, 0, y)[x] =
                ((float)x + 0.5f) / (float)width + 2 * ((float)y + 0.5f) / (float)height;
    return plane;
}

static void test_resize_keeps_a_plane(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 40; trial++) {
        int sides[4];
        for (int i = 0; i < 4; i++)
            sides[i] = g_rand_int_range(random, 20, 120);
        g_autoptr(RvImage) from = new_plane(sides[0], sides[1]);
        g_autoptr(RvImage) expected = new_plane(sides[2], sides[3]);
        g_autoptr(RvImage) resized = rv_image_resize(from, sides[2], sides[3], trial % 2);
        /* Near the border the filter is cut off. */
        const RvRegion inside = {0.15f, 0.15f, 0.85f, 0.85f};
        g_autoptr(RvImage) got = rv_image_crop(resized, inside);
        g_autoptr(RvImage) wanted = rv_image_crop(expected, inside);
        g_assert_cmpfloat(rv_test_largest_difference(got, wanted), <, 0.01);
    }
}

/* Halving has a way of its own. Each sample is the mean of those that Keys's cubic, twice as wide, reaches.
 */
static void test_halving_equals_its_plain_twin(void)
{
    for (int width = 15; width < 200; width += 7) {
        g_autoptr(RvImage) noise = rv_test_noise(2 * width, 3, 1, width);
        g_autoptr(RvImage) halved = rv_image_resize(noise, width, 3, RV_FILTER_CUBIC);
        for (int x = 0; x < width; x++) {
            float sum = 0, total = 0;
            for (int from = 0; from < 2 * width; from++) {
                const float weight = rv_cubic(((float)(from - 2 * x) - 0.5f) / 2);
                sum += weight * rv_image_row(noise, 0, 1)[from];
                total += weight;
            }
            g_assert_cmpfloat_with_epsilon(rv_image_row(halved, 0, 1)[x], sum / total, 1e-5);
        }
    }
}

static void test_gaussian_impulse(void)
{
    g_autoptr(RvImage) impulse = rv_image_new(141, 41, 1);
    rv_image_row(impulse, 0, 20)[60] = 1;
    g_autoptr(RvImage) blurred = rv_gaussian(impulse, 3);
    for (int x = 0; x < 8; x++)
        g_assert_cmpfloat_with_epsilon(rv_image_at(blurred, 0, 60 + x, 22),
                                       exp(-(x * x + 4) / 18.0) / (18 * G_PI), 1e-4);
}

static void test_gradient_of_a_plane(void)
{
    g_autoptr(RvImage) plane = new_plane(10, 40);
    g_autoptr(RvImage) gradient = rv_gradient(plane, 0);
    g_assert_cmpfloat_with_epsilon(rv_image_at(gradient, 0, 4, 9), 0.1, 1e-6);
    g_assert_cmpfloat_with_epsilon(rv_image_at(gradient, 1, 4, 9), 0.05, 1e-6);
}

static void test_upsample_finds_the_edge(void)
{
    g_autoptr(RvImage) disc = rv_image_new(240, 240, 1);
    for (int y = 0; y < 240; y++)
        for (int x = 0; x < 240; x++)
            rv_image_row(disc, 0, y)[x] = hypotf((float)x - 117, (float)y - 121) < 70 ? 0.9f : 0.1f;
    g_autoptr(RvPicture) picture = rv_picture_from_image(disc);
    g_autoptr(RvImage) map = rv_image_resize(disc, 40, 40, RV_FILTER_LINEAR);
    g_autoptr(RvImage) out = rv_image_new_like(disc, 1);
    rv_upsample(map, picture, (RvRect){0, 0, 240, 240}, 0.05f, out);
    g_assert_cmpfloat(rv_test_largest_difference(out, disc), <, 0.1);
    rv_upsample(map, picture, (RvRect){0, 0, 240, 240}, 0, out);
    g_assert_cmpfloat(rv_test_largest_difference(out, disc), >, 0.3);
}

static void test_upsample_copies_no_texture(void)
{
    g_autoptr(RvPicture) picture = rv_test_picture(300, 300);
    g_autoptr(RvImage) slope = new_plane(100, 100);
    rv_image_rescale(slope, 0.2f, 0);
    g_autoptr(RvImage) expected = rv_image_resize(slope, 300, 300, RV_FILTER_LINEAR);
    g_autoptr(RvImage) out = rv_image_new_like(expected, 1);
    rv_upsample(slope, picture, (RvRect){0, 0, 300, 300}, 0.05f, out);
    g_assert_cmpfloat(rv_test_largest_difference(out, expected), <, 1e-5);
}

/* The mean of the pixels whose centres lie in each cell of @map. No cell is narrower than a pixel. */
static RvImage *average_cells(const RvPicture *picture, const RvImage *map)
{
    RvImage *sums = rv_image_new_like(map, 4);
    for (int j = 0; j < picture->height; j++) {
        for (int i = 0; i < picture->width; i++) {
            const int x = ((2 * i + 1) * map->width - 1) / (2 * picture->width);
            const int y = ((2 * j + 1) * map->height - 1) / (2 * picture->height);
            for (int c = 0; c < 4; c++)
                rv_image_row(sums, c, y)[x] +=
                    c < 3 ? (float)rv_picture_rgba8(picture, j)[4 * i + c] / 255 : 1;
        }
    }
    for (gsize i = 0; i < 3 * rv_image_area(sums); i++)
        sums->data[i] /= rv_image_plane(sums, 3)[i % rv_image_area(sums)];
    return sums;
}

static double upsample_plainly(const RvImage *map, const RvImage *colour, const RvPicture *picture, int x,
                               int y, double sigma)
{
    const double across = (x + 0.5) * map->width / picture->width - 0.5,
                 down = (y + 0.5) * map->height / picture->height - 0.5;
    double sum = 0, total = 0, low = 1, high = 0;
    for (int j = (int)floor(down) - 1; j <= floor(down) + 2; j++) {
        for (int i = (int)floor(across) - 1; i <= floor(across) + 2; i++) {
            double unlike = 0;
            for (int c = 0; c < 3; c++)
                unlike +=
                    pow(rv_image_at(colour, c, i, j) - rv_picture_rgba8(picture, y)[4 * x + c] / 255.0, 2);
            const double value = rv_image_at(map, 0, i, j);
            const double weight = exp(-0.9 * (pow(i - across, 2) + pow(j - down, 2))) *
                                  pow(1 + unlike / (8 * sigma * sigma), -4);
            sum += weight * value;
            total += weight;
            low = fmin(low, value);
            high = fmax(high, value);
        }
    }
    return rv_mix(rv_image_sample(map, 0, (float)across, (float)down), (float)(sum / total),
                  rv_smoothstep(0.02f, 0.05f, (float)(high - low)));
}

static void test_upsample_equals_its_plain_twin(void)
{
    for (int seed = 1; seed <= 12; seed++) {
        g_autoptr(RvImage) map = rv_test_noise(2 * seed + 1, 14 - seed, 1, seed);
        g_autoptr(RvPicture) picture = rv_test_picture(7 * seed + 2, 47 - 3 * seed);
        g_autoptr(RvImage) colour = average_cells(picture, map);
        g_autoptr(RvImage) out = rv_image_new(picture->width, picture->height, 1);
        rv_image_rescale(map, seed % 2 ? 1 : 0.04f, 0);
        rv_upsample(map, picture, (RvRect){0, 0, out->width, out->height}, 0.1f, out);
        for (int y = 0; y < out->height; y++)
            for (int x = 0; x < out->width; x++)
                g_assert_cmpfloat_with_epsilon(rv_image_at(out, 0, x, y),
                                               upsample_plainly(map, colour, picture, x, y, 0.1), 1e-4);
    }
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_func("/math/decay", test_decay);
    g_test_add_func("/math/srgb", test_srgb);
    g_test_add_func("/statistics/quantile", test_quantile);
    g_test_add_func("/statistics/correlation", test_correlation);
    g_test_add_func("/resize/keeps-a-plane", test_resize_keeps_a_plane);
    g_test_add_func("/resize/halving", test_halving_equals_its_plain_twin);
    g_test_add_func("/gaussian/impulse", test_gaussian_impulse);
    g_test_add_func("/gradient/plane", test_gradient_of_a_plane);
    g_test_add_func("/upsample/finds-the-edge", test_upsample_finds_the_edge);
    g_test_add_func("/upsample/copies-no-texture", test_upsample_copies_no_texture);
    g_test_add_func("/upsample/equals-its-plain-twin", test_upsample_equals_its_plain_twin);
    return g_test_run();
}
