/* Planes of Y′CbCr against the standard's equations, and resizing against its plain twin. */
#include "rv-planes.h"
#include "rv-resample.h"
#include "rv-stereo.h"
#include "rv-test.h"

enum { BT709 = 1 };

static RvPicture *new_noise(GRand *random, int bits, const int shift[2], gboolean has_alpha)
{
    const RvSampleFormat *format = rv_sample_format_as_planes(&rv_srgb8, bits, BT709, FALSE, shift);
    RvPicture *picture = rv_picture_new_in(format, g_rand_int_range(random, 1, 1400),
                                           g_rand_int_range(random, 1, 9), has_alpha);
    for (const RvPlane *plane = picture->planes; plane < picture->planes + RV_ALPHA + has_alpha; plane++)
        for (int i = 0; i < plane->width * plane->height; i++)
            rv_plane_write(plane, i % plane->width, i / plane->width, 1,
                           &(float){(float)g_rand_int_range(random, 0, 1 << bits)}, (float)((1 << bits) - 1));
    return picture;
}

static void test_red_as_bt709_gives_it(void)
{
    const float codes[] = {63, 102, 240}, red[] = {1, 0, 0, 1};
    g_autoptr(RvPicture) picture = rv_picture_new_in(
        rv_sample_format_as_planes(&rv_srgb8, 8, BT709, FALSE, (const int[]){0, 0}), 1, 1, FALSE);
    rv_picture_write_rows(picture, 0, 0, 1, (const float *[]){red, NULL});
    float read[4];
    rv_picture_read_row(picture, 0, read);
    for (int i = 0; i < 3; i++)
        g_assert_cmpfloat(rv_plane_code(&picture->planes[i], 0, 0), ==, codes[i]);
    for (int c = 0; c < 4; c++)
        g_assert_cmpfloat_with_epsilon(read[c], red[c], 0.005);
}

static void test_the_warp_returns_every_code(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    for (int trial = 0; trial < 60; trial++) {
        const int shift[] = {trial % 3 > 0, trial % 3 > 1};
        g_autoptr(RvPicture) in =
            new_noise(random, trial % 5 < 3 ? 8 : 4 + 2 * (trial % 5), shift, trial % 2);
        g_autoptr(RvImage) nearness = rv_image_new(in->width, in->height, 1);
        const RvStereoPair pair = {in, nearness, .rig = {.place = {0, 0, in->width, in->height}}};
        g_autoptr(RvPicture) out = rv_stereo_pack(&pair, &(RvLayout){RV_PACK_ALONE, RV_LEFT}, RV_STEREO_OWN);
        g_assert_true(out->format == in->format && out->has_alpha == in->has_alpha);
        for (int i = 0; i < RV_ALPHA + in->has_alpha; i++)
            for (int y = 0; y < in->planes[i].height; y++)
                for (int x = 0; x < in->planes[i].width; x++)
                    g_assert_cmpfloat(rv_plane_code(&out->planes[i], x, y), ==,
                                      rv_plane_code(&in->planes[i], x, y));
    }
}

static double resize_plainly(const RvImage *row, int width, int x, RvFilter filter)
{
    const double step = (double)row->width / width, stretch = MAX(step, 1);
    double sum = 0, total = 0;
    for (int i = 0; i < row->width; i++) {
        const float distance = (float)((i - ((x + 0.5) * step - 0.5)) / stretch);
        const float weight = filter == RV_FILTER_CUBIC ? rv_cubic(distance) : rv_max(1 - fabsf(distance), 0);
        sum += weight * row->data[i];
        total += weight;
    }
    return sum / total;
}

static void test_resizing_equals_its_plain_twin(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (guint32 trial = 0; trial < 200; trial++) {
        const int width = g_rand_int_range(random, 1, 90);
        g_autoptr(RvImage) row =
            rv_test_noise(trial % 5 ? g_rand_int_range(random, 1, 300) : 2 * width, 1, 1, trial);
        g_autoptr(RvImage) resized = rv_image_resize(row, width, 1, trial % 2);
        for (int x = 0; x < width; x++)
            g_assert_cmpfloat_with_epsilon(resized->data[x], resize_plainly(row, width, x, trial % 2), 1e-4);
    }
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_func("/planes/red-as-bt709-gives-it", test_red_as_bt709_gives_it);
    g_test_add_func("/planes/the-warp-returns-every-code", test_the_warp_returns_every_code);
    g_test_add_func("/planes/resizing-equals-its-plain-twin", test_resizing_equals_its_plain_twin);
    return g_test_run();
}
