/* Silhouettes and mattes against closed forms and plain references. */
#include "rv-matte.h"
#include "rv-silhouette.h"
#include "rv-test.h"

static RvImage *disc(int side, float radius)
{
    RvImage *alpha = rv_image_new(side, side, 1);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            rv_image_row(alpha, 0, y)[x] = rv_clamp(
                radius + 0.5f - hypotf((float)x - (float)side / 2, (float)y - (float)side / 2), 0, 1);
    return alpha;
}

static float plain_distance(const RvImage *mask, int x, int y, float level)
{
    const gboolean is_inside = rv_image_at(mask, 0, x, y) > level;
    float least = INFINITY;
    for (int row = 0; row < mask->height; row++)
        for (int column = 0; column < mask->width; column++)
            if ((rv_image_at(mask, 0, column, row) > level) != is_inside)
                least = rv_min(least, hypotf((float)(column - x), (float)(row - y)));
    return is_inside ? least - 0.5f : 0.5f - least;
}

static void test_distance(void)
{
    for (guint32 seed = 0; seed < 6; seed++) {
        g_autoptr(RvImage) mask = rv_test_noise(23 + (int)seed, 31 - 5 * (int)seed, 1, seed);
        const float level = seed % 2 ? 0.97f : 0.03f;
        g_autoptr(RvImage) distance = rv_silhouette_distance(mask, level);
        for (int y = 0; y < mask->height; y++) {
            for (int x = 0; x < mask->width; x++) {
                const float expected = plain_distance(mask, x, y, level);
                g_assert_cmpfloat_with_epsilon(rv_image_at(distance, 0, x, y), expected,
                                               (fabsf(expected) + 0.5f) / 12);
            }
        }
    }
}

static void test_a_disc_inflates_to_half_a_sphere(void)
{
    g_autoptr(RvImage) alpha = disc(201, 90);
    g_autoptr(RvImage) cushion = rv_silhouette_inflate(alpha);
    for (int x = 0; x <= 75; x += 15)
        g_assert_cmpfloat_with_epsilon(rv_image_at(cushion, 0, 100 + x, 100), sqrt(1 - x * x / 8100.0), 0.04);
}

static void test_only_faint_specks_go(void)
{
    g_autoptr(RvImage) logits = disc(41, 12);
    rv_image_rescale(logits, 16, -8);
    rv_image_row(logits, 0, 20)[20] = -1;
    rv_image_row(logits, 0, 2)[2] = 1;
    rv_image_row(logits, 0, 2)[38] = 6;
    rv_silhouette_tidy(logits, 4, 4);
    g_assert_true(rv_image_at(logits, 0, 20, 20) > 0 && rv_image_at(logits, 0, 2, 2) < 0 &&
                  rv_image_at(logits, 0, 38, 2) > 0);
}

/* A disc with a wavy, soft fringe that its coarse mask knows nothing of. */
static float true_alpha(int x, int y)
{
    const float radius = 140 + 6 * sinf(40 * atan2f((float)(y - 240), (float)(x - 240)));
    return rv_clamp(0.5f + (radius - hypotf((float)(x - 240), (float)(y - 240))) / 4, 0, 1);
}

static double matte_error(const RvPicture *picture, float belief)
{
    g_autoptr(RvImage) logits = rv_image_new(120, 120, 1);
    for (int y = 0; y < 120; y++)
        for (int x = 0; x < 120; x++)
            rv_image_row(logits, 0, y)[x] =
                rv_clamp(2 * (34.6f - hypotf((float)x - 59.6f, (float)y - 59.6f)), -8, 8);
    const RvPatch matte = rv_matte_fit(logits, picture, &(RvMatteOptions){.reach = 4, .belief = belief});
    g_autoptr(RvImage) alpha = rv_image_new(480, 480, 1);
    rv_matte_add(&matte, picture, alpha);
    rv_image_unref(matte.image);
    double error = 0;
    for (int y = 0; y < 480; y++)
        for (int x = 0; x < 480; x++)
            error += fabsf(rv_image_at(alpha, 0, x, y) - true_alpha(x, y));
    return error;
}

static void test_colour_finds_the_fringe(void)
{
    static const float front[] = {0.75f, 0.45f, 0.2f}, back[] = {0.2f, 0.45f, 0.6f};
    g_autoptr(RvImage) colour = rv_test_noise(480, 480, 3, 1);
    for (int c = 0; c < 3; c++)
        for (int y = 0; y < 480; y++)
            for (int x = 0; x < 480; x++)
                rv_image_row(colour, c, y)[x] =
                    rv_mix(back[c], front[c], true_alpha(x, y)) + 0.06f * rv_image_row(colour, c, y)[x];
    g_autoptr(RvPicture) picture = rv_picture_from_image(colour);
    g_assert_cmpfloat(matte_error(picture, 0.4f), <, matte_error(picture, 0) / 3);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_func("/matting/distance", test_distance);
    g_test_add_func("/matting/a-disc-inflates-to-half-a-sphere", test_a_disc_inflates_to_half_a_sphere);
    g_test_add_func("/matting/only-faint-specks-go", test_only_faint_specks_go);
    g_test_add_func("/matting/colour-finds-the-fringe", test_colour_finds_the_fringe);
    return g_test_run();
}
