/* The automatic grade's parts, and edits of the grades by hand, on seeded random cases. */
#include "rv-grade-edits.h"
#include "rv-subject.h"
#include "rv-test.h"

enum { CASES = 200, FRAMES = 60 };

static void fill_histogram(GRand *random, float histogram[RV_GRADE_BINS])
{
    memset(histogram, 0, RV_GRADE_BINS * sizeof(float));
    const int count = g_rand_int_range(random, 1, 40);
    for (int i = 0; i < count; i++)
        histogram[g_rand_int_range(random, 0, RV_GRADE_BINS)] += 1 / (float)count;
}

static void test_the_curve_keeps_every_order(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < CASES; i++) {
        RvDepthSummary summary = {.scenery = (float)g_rand_double(random)};
        fill_histogram(random, summary.subject);
        fill_histogram(random, summary.picture);
        RvGradeCurve curve, straight;
        rv_grade_curve_make(&curve, &summary, i % 2 ? 1 : (float)g_rand_double(random));
        rv_grade_curve_make(&straight, &summary, 0);
        g_assert_cmpfloat(curve.values[0], ==, 0);
        g_assert_cmpfloat_with_epsilon(curve.values[RV_GRADE_BINS], 1, 1e-5);
        for (int bin = 0; bin < RV_GRADE_BINS; bin++) {
            g_assert_cmpfloat(curve.values[bin + 1], >, curve.values[bin]);
            g_assert_cmpfloat_with_epsilon(straight.values[bin], (float)bin / RV_GRADE_BINS, 1e-5);
        }
    }
}

static void test_a_picture_is_graded_as_its_pixels_are(void)
{
    RvGradeCurve curve;
    for (int bin = 0; bin <= RV_GRADE_BINS; bin++)
        curve.values[bin] = rv_square((float)bin / RV_GRADE_BINS);
    g_autoptr(RvImage) nearness = rv_test_noise(150, 3, 1, 4);
    for (int x = 0; x < 150; x++) {
        rv_image_row(nearness, 0, 0)[x] = 1;
        rv_image_row(nearness, 0, 1)[x] = (float)x / 500;
    }
    g_autoptr(RvImage) graded = rv_grade_curve_apply(&curve, nearness);
    for (gsize i = 0; i < rv_image_area(graded); i++)
        g_assert_cmpfloat_with_epsilon(graded->data[i], rv_square(nearness->data[i]), 1e-4);
}

static void test_the_ground_is_no_subject(void)
{
    g_autoptr(RvImage) nearness = rv_image_new(160, 90, 1);
    for (int y = 0; y < 90; y++)
        for (int x = 0; x < 160; x++)
            rv_image_row(nearness, 0, y)[x] = x >= 90 && x < 105 && y >= 20 && y < 54 ? 0.6f : (float)y / 90;
    g_autoptr(RvImage) prominence = rv_find_prominence(nearness);
    g_assert_cmpfloat_with_epsilon(rv_image_at(prominence, 0, 97, 27), 0.6 - 0.3, 0.01);
    g_assert_cmpfloat_with_epsilon(rv_image_at(prominence, 0, 80, 85), 0, 1e-6);
    g_autoptr(RvImage) subject = rv_find_subject(nearness, prominence, NULL);
    g_assert_cmpfloat(rv_image_at(subject, 0, 97, 32), >, 0.5);
    g_assert_cmpfloat(rv_image_at(subject, 0, 80, 85), <, 0.01);
}

static void test_automatic_values_keep_within_the_limits(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(RvSettings) settings = rv_test_settings("auto", "comfort.screen=cinema", NULL);
    for (int i = 0; i < CASES; i++) {
        rv_settings_set_number(settings, rv_parameters()->stereo.parallax,
                               i % 3 == 1 ? g_rand_double_range(random, 0, 2.7) : NAN);
        rv_settings_set_number(settings, rv_parameters()->stereo.convergence,
                               i % 3 == 2 ? g_rand_double(random) : NAN);
        const RvAdvice advice = {.is_graded = TRUE, .range = 1, .subject = (float)g_rand_double(random)};
        const RvFraming framing = rv_framing_at(settings, 0, &advice);
        const RvComfort limits = rv_comfort_limits(settings);
        g_assert_cmpfloat(framing.strength * (1 - framing.convergence), <=, limits.front + 1e-4f);
        g_assert_cmpfloat(framing.strength * framing.convergence, <=, limits.behind + 1e-4f);
        if (i % 3 == 0)
            g_assert_cmpfloat(framing.convergence, ==, advice.subject);
    }
}

static void edit_at_random(GRand *random, RvSettings *settings)
{
    const int frame = g_rand_int_range(random, 1, FRAMES - 1), other = g_rand_int_range(random, 0, FRAMES);
    const RvSpan shot = {frame / 20 * 20, frame / 20 * 20 + 19};
    const int kind = g_rand_int_range(random, 0, 7);
    if (kind == 0 || !rv_has_own_grade(settings, frame))
        rv_give_own_grade(settings, shot);
    else if (kind == 1)
        rv_toggle_grade_key(settings, frame);
    else if (kind == 2 && rv_has_grade_key(settings, frame))
        rv_move_grade_key(settings, frame, other);
    else if (kind == 3)
        rv_copy_grade(settings, shot, (RvSpan){other / 20 * 20, other / 20 * 20 + 19});
    else if (kind == 4)
        rv_split_grade(settings, frame);
    else if (kind == 5)
        rv_join_grades(settings, shot);
}

/* Whatever has been done, the text is valid, and a number that is set is read back and stays in its shot. */
static void test_random_edits(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(RvSettings) settings = rv_test_settings("auto", "stereo.parallax=2", NULL);
    const RvSetting strength = rv_parameters()->stereo.parallax;
    for (int i = 0; i < 5 * CASES; i++) {
        edit_at_random(random, settings);
        g_assert_true(rv_shot_keys_check(rv_settings_text(settings, rv_parameters()->stereo.shots), NULL));
        const int frame = g_rand_int_range(random, 0, FRAMES), other = (frame + 20) % FRAMES;
        if (!rv_has_own_grade(settings, frame))
            continue;
        const double value = g_rand_int_range(random, 1, 40) / 8.0;
        const double elsewhere = rv_number_at(settings, strength, other);
        rv_set_number_at(settings, strength, frame, value);
        g_assert_cmpfloat(rv_number_at(settings, strength, frame), ==, value);
        g_assert_cmpfloat(rv_number_at(settings, strength, other), ==, elsewhere);
    }
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_func("/grade/the-curve-keeps-every-order", test_the_curve_keeps_every_order);
    g_test_add_func("/grade/a-picture-is-graded-as-its-pixels-are",
                    test_a_picture_is_graded_as_its_pixels_are);
    g_test_add_func("/grade/the-ground-is-no-subject", test_the_ground_is_no_subject);
    g_test_add_func("/grade/automatic-values-keep-within-the-limits",
                    test_automatic_values_keep_within_the_limits);
    g_test_add_func("/grade/random-edits", test_random_edits);
    return g_test_run();
}
