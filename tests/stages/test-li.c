/* The equations of Li et al., each against a worked value or a plain reference. */
#include "rv-posterior.h"
#include "rv-suppress.h"
#include "rv-test.h"

static void test_motion(void)
{
    g_autoptr(RvImage) flow = rv_image_new(3, 1, 2);
    memcpy(flow->data, (const float[]){0, 0.3f, -3, 0, 0.4f, 4}, 6 * sizeof(float));
    g_autoptr(RvSettings) settings = rv_test_settings("cues", "motion.percentile=100", NULL);
    g_autoptr(RvResult) result = rv_test_run_stage("motion", settings, flow, NULL);
    g_assert_cmpfloat_with_epsilon(rv_test_output(result, "motion.measurement")->data[2], 5, 1e-6);
    g_assert_cmpfloat_with_epsilon(rv_test_output(result, "motion.nearness")->data[1], 0.1, 1e-6);
}

static void test_noise_is_not_stretched(void)
{
    g_autoptr(RvImage) jitter = rv_image_new_filled(4, 4, 0.01f);
    const RvEstimate estimate = rv_estimate_from_measurement(jitter, &(RvScaling){99, 0.2f, 1});
    g_assert_cmpfloat_with_epsilon(estimate.nearness->data[0], 0.05, 1e-6);
    rv_image_unref(estimate.nearness);
    rv_image_unref(estimate.posterior);
    rv_image_unref(estimate.variance);
}

static void test_defocus(void)
{
    /* Sobel's kernel answers a slope of one level a pixel with 8, and a Gaussian leaves a constant alone. */
    g_autoptr(RvImage) slope = rv_image_new(60, 60, 1);
    for (int y = 0; y < 60; y++)
        for (int x = 0; x < 60; x++)
            rv_image_row(slope, 0, y)[x] = (0.6f * (float)x + 0.8f * (float)y) / 255;
    g_autoptr(RvSettings) settings = rv_test_settings("cues", "defocus.floor=32", NULL);
    g_autoptr(RvResult) result = rv_test_run_stage("defocus", settings, slope, NULL);
    g_assert_cmpfloat_with_epsilon(rv_image_at(rv_test_output(result, "defocus.measurement"), 0, 30, 30), 8,
                                   1e-3);
    g_assert_cmpfloat_with_epsilon(rv_image_at(rv_test_output(result, "defocus.nearness"), 0, 30, 30), 0.25,
                                   1e-4);
}

/* The paper's consistency condition: the likeliest depth is the estimate. */
static void test_posterior_peak(void)
{
    for (int measured = 1; measured < 256; measured += 11) {
        float probability[256], sum = 0;
        rv_posterior_curve((float)measured, 1, probability);
        for (int depth = 0; depth < 256; depth++) {
            g_assert_cmpfloat(probability[depth], <=, probability[measured]);
            sum += probability[depth];
        }
        g_assert_cmpfloat_with_epsilon(sum, 1, 1e-5);
    }
}

static void test_probability_variance(void)
{
    g_autoptr(RvImage) flow = rv_image_new(4, 1, 2);
    memcpy(flow->data, (const float[]){0, 20, 128, 255}, 4 * sizeof(float));
    g_autoptr(RvSettings) settings = rv_test_settings("cues", "motion.percentile=100", NULL);
    g_autoptr(RvResult) result = rv_test_run_stage("motion", settings, flow, NULL);
    const float worked[] = {3597, 4416, 2968, 1751};
    for (int i = 0; i < 4; i++)
        g_assert_cmpfloat_with_epsilon(rv_test_output(result, "motion.variance")->data[i], worked[i], 1);
    /* With no motion the posterior is 1 / D over the 255th harmonic number. */
    g_assert_cmpfloat_with_epsilon(rv_test_output(result, "motion.posterior")->data[0], 1 / 6.120439, 1e-5);
}

static RvResult *height_of_column(const float *reds, int count)
{
    g_autoptr(RvImage) colour = rv_image_new(1, count, 3);
    for (int y = 0; y < count; y++)
        colour->data[y] = reds[y] / 255;
    g_autoptr(RvSettings) settings = rv_test_settings("cues", NULL);
    return rv_test_run_stage("height", settings, colour, NULL);
}

static void test_height_classes(void)
{
    /* The sky's colour is 200 and the ground's 50. The class boundary lies at a distance of 19.9. */
    g_autoptr(RvResult) result =
        height_of_column((const float[]){198, 202, 219, 221, 120, 120, 69, 50, 50, 50}, 10);
    const float classes[] = {0, 0, 0, 2, 2, 2, 1, 1, 1, 1}, foot = 64 + 191 * 6 / 9.0f;
    const float depths[] = {0, 0, 0, foot, foot, foot, foot, 64 + 191 * 7 / 9.0f, 64 + 191 * 8 / 9.0f, 255};
    for (int y = 0; y < 10; y++) {
        g_assert_cmpfloat(rv_test_output(result, "height.classes")->data[y], ==, classes[y]);
        g_assert_cmpfloat_with_epsilon(255 * rv_test_output(result, "height.nearness")->data[y], depths[y],
                                       1e-3);
    }
    g_assert_cmpfloat_with_epsilon(rv_test_output(result, "height.sky-distance")->data[4], 80, 1e-3);
    g_assert_cmpfloat_with_epsilon(rv_test_output(result, "height.ground-distance")->data[4], 70, 1e-3);

    const double sky = exp(-19 * 19 / 128.0) / (8 * sqrt(2 * G_PI)),
                 chance = sky / (sky + 1 / (255 * sqrt(3)));
    g_assert_cmpfloat_with_epsilon(rv_test_output(result, "height.posterior")->data[2], chance, 1e-4);
    g_assert_cmpfloat_with_epsilon(rv_test_output(result, "height.variance")->data[2],
                                   chance * (1 - chance) * foot * foot, 1);
}

static void test_height_last_row(void)
{
    g_autoptr(RvResult) result =
        height_of_column((const float[]){200, 200, 130, 130, 130, 130, 130, 130, 0, 100}, 10);
    for (int y = 2; y < 10; y++)
        g_assert_cmpfloat(rv_test_output(result, "height.nearness")->data[y], ==, 1);
}

static void check_against_the_paper(const RvImage *luminance, const RvSuppressedCue *cue, int x, int y)
{
    double votes = 0, voted = 0, similar = 0, spread = 0;
    for (int j = MAX(y - 8, 0); j <= MIN(y + 8, luminance->height - 1); j++) {
        for (int i = MAX(x - 8, 0); i <= MIN(x + 8, luminance->width - 1); i++) {
            const double apart = (i - x) * (i - x) + (j - y) * (j - y),
                         estimate = 255.0 * rv_image_at(cue->nearness, 0, i, j);
            const double unlike =
                pow(255.0 * (rv_image_at(luminance, 0, i, j) - rv_image_at(luminance, 0, x, y)), 2);
            const double sm = exp(-apart / (2 * 10 * 10) - unlike / (2 * 30 * 30)),
                         ps = exp(-(apart + unlike / 9) / 200);
            votes += sm * rv_image_at(cue->posterior, 0, i, j);
            voted += sm * rv_image_at(cue->posterior, 0, i, j) * estimate;
            similar += ps;
            spread += ps * pow(255.0 * rv_image_at(cue->nearness, 0, x, y) - estimate, 2);
        }
    }
    g_assert_cmpfloat_with_epsilon(255 * rv_image_at(cue->suppressed, 0, x, y), voted / votes, 0.01);
    g_assert_cmpfloat_with_epsilon(rv_image_at(cue->variance, 0, x, y), spread / similar, 0.5);
}

static void test_suppression(void)
{
    for (int width = 1; width < 50; width += 12) {
        g_autoptr(RvImage) luminance = rv_test_noise(width, 21, 1, 1);
        g_autoptr(RvImage) first = rv_test_noise(width, 21, 1, 2);
        g_autoptr(RvImage) second = rv_test_noise(width, 21, 1, 3);
        RvSuppressedCue cues[] = {{first, second}, {second, first}};
        rv_suppress(luminance, 8, 10, 30 / RV_LEVELS, cues, 2);
        for (int c = 0; c < 2; c++) {
            for (int i = 0; i < width * 21; i++)
                check_against_the_paper(luminance, &cues[c], i % width, i / width);
            rv_image_unref(cues[c].suppressed);
            rv_image_unref(cues[c].variance);
        }
    }
}

static float value_of(const RvSource *source, const RvSettings *settings, const char *name, int pixel)
{
    g_autoptr(RvLayer) layer = rv_test_layer(source, 0, settings, name);
    return layer->image->data[pixel];
}

static void test_fusion(void)
{
    g_autoptr(RvPicture) picture = rv_test_picture(80, 60);
    g_autoptr(RvSource) source = rv_source_new_for_picture(picture);
    g_autoptr(RvSettings) cues =
        rv_test_settings("cues", "reliability.radius=3", "reliability.sigma-space=3", NULL);
    g_autoptr(RvSettings) linear = rv_test_settings("linear", NULL);
    for (int i = 7; i < 80 * 60; i += 811) {
        const float defocus_rv = value_of(source, cues, "defocus.variance", i) +
                                 value_of(source, cues, "reliability.defocus-sv", i);
        const float height_rv =
            value_of(source, cues, "height.variance", i) + value_of(source, cues, "reliability.height-sv", i);
        g_assert_cmpfloat_with_epsilon(value_of(source, cues, "reliability.height-rv", i), height_rv, 0.01);

        const float weight = (1 / (height_rv + 1)) / (1 / (height_rv + 1) + 1 / (defocus_rv + 1));
        const float fused = weight * value_of(source, cues, "reliability.height-suppressed", i) +
                            (1 - weight) * value_of(source, cues, "reliability.defocus-suppressed", i);
        g_assert_cmpfloat_with_epsilon(value_of(source, cues, "fusion.height-weight", i), weight, 1e-5);
        g_assert_cmpfloat_with_epsilon(value_of(source, cues, "depth.nearness", i), fused, 1e-5);

        /* A still has no motion cue, so the plain average is of two. */
        const float mean = (value_of(source, linear, "defocus.nearness", i) +
                            value_of(source, linear, "height.nearness", i)) /
                           2;
        g_assert_cmpfloat_with_epsilon(value_of(source, linear, "depth.nearness", i), mean, 1e-5);
    }
}

static void test_warm_is_near(void)
{
    g_autoptr(RvImage) colour = rv_image_new(3, 1, 3);
    memcpy(colour->data, (const float[]){0.9f, 0.5f, 0.1f, 0.3f, 0.5f, 0.4f, 0.2f, 0.5f, 0.9f},
           9 * sizeof(float));
    g_autoptr(RvPicture) picture = rv_picture_from_image(colour);
    g_autoptr(RvSource) source = rv_source_new_for_picture(picture);
    g_autoptr(RvSettings) settings = rv_test_settings("colour", NULL);
    g_assert_cmpfloat_with_epsilon(value_of(source, settings, "depth.nearness", 0), 1, 1e-5);
    g_assert_cmpfloat_with_epsilon(value_of(source, settings, "depth.nearness", 2), 0, 1e-5);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_func("/li/eq-3-8-motion", test_motion);
    g_test_add_func("/li/eq-3-4-scale-floor", test_noise_is_not_stretched);
    g_test_add_func("/li/eq-4-9-defocus", test_defocus);
    g_test_add_func("/li/eq-11-24-posterior", test_posterior_peak);
    g_test_add_func("/li/eq-30-probability-variance", test_probability_variance);
    g_test_add_func("/li/eq-5-7-10-25-27-height", test_height_classes);
    g_test_add_func("/li/eq-7-last-row", test_height_last_row);
    g_test_add_func("/li/eq-28-29-31-32-suppression", test_suppression);
    g_test_add_func("/li/eq-33-35-fusion", test_fusion);
    g_test_add_func("/li/warm-is-near", test_warm_is_near);
    return g_test_run();
}
