/* The real networks: DINOv2 against its reference implementation, and the head against known geometry. */
#include "rv-device.h"
#include "rv-networks.h"
#include "rv-scene.h"
#include "rv-score.h"
#include "rv-test.h"

/* From scripts/models/dinov2_reference.py. */
static const float reference[] = {-3.2578f, -0.1839f, 1.8222f, 2.0978f,  -0.2579f, 6.0522f,
                                  -1.9002f, -1.4350f, 1.8089f, -0.3847f, -0.9747f, 1.7347f,
                                  2.9956f,  -2.5512f, 1.4714f, -1.5887f};

enum { COLUMNS = 8, ROWS = 6, PATCHES = COLUMNS * ROWS, CHANNELS = 1536 };

static void write_features(const char *path)
{
    g_autoptr(RvImage) colour = rv_image_new(COLUMNS * 14, ROWS * 14, 3);
    for (int c = 0; c < 3; c++)
        for (int y = 0; y < colour->height; y++)
            for (int x = 0; x < colour->width; x++)
                rv_image_row(colour, c, y)[x] =
                    (float)(0.5 + 0.4 * sin(0.11 * x + c) * cos(0.002 * y * y + 2 * c));
    g_autoptr(GError) error = NULL;
    g_autoptr(RvImage) features = rv_features(colour, PATCHES, FALSE, &error);
    g_assert_no_error(error);
    g_assert_true(features->width == COLUMNS && features->height == ROWS && features->channels == CHANNELS);
    g_assert_true(
        g_file_set_contents(path, (const char *)features->data, sizeof(float) * PATCHES * CHANNELS, NULL));
}

/* A process keeps its first arithmetic, so each has one of its own. */
static float *run_features_in(const char *arithmetic)
{
    g_autofree char *path = rv_test_path(arithmetic);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_free(rv_test_command("'%s' --features %s '%s'", program, arithmetic, path));
    char *features = NULL;
    g_assert_true(g_file_get_contents(path, &features, NULL, NULL));
    return (gpointer)features;
}

/* Of @count values that lie @stride apart, as a share of the exact ones' root mean square. */
static double relative_error(const float *values, const float *exact, gsize count, gsize stride)
{
    double squared_error = 0;
    double energy = 0;
    for (gsize i = 0; i < count * stride; i += stride) {
        squared_error += rv_square(values[i] - exact[i]);
        energy += rv_square(exact[i]);
    }
    return sqrt(squared_error / energy);
}

static void test_dinov2(void)
{
    g_autofree float *exact = run_features_in("f32");
    g_autofree float *short_floats = run_features_in("bf16");
    for (int i = 0; i < (int)G_N_ELEMENTS(reference); i++) {
        const int place = 97 * i * PATCHES + 5 * i % PATCHES;
        g_assert_cmpfloat_with_epsilon(exact[place], reference[i], 3e-3);
        g_assert_cmpfloat_with_epsilon(short_floats[place], reference[i], 0.15);
    }

    /* Integers add a noise of about 0.13, which any change of rounding draws anew, so only its strength can
     * be bounded. What is lost has an error of 1. So have a few channels that are nearly 0 in this picture.
     */
    g_autofree float *integers = run_features_in("int8");
    g_assert_cmpfloat(relative_error(integers, exact, (gsize)PATCHES * CHANNELS, 1), <, 0.17);
    for (int patch = 0; patch < PATCHES; patch++)
        g_assert_cmpfloat(relative_error(integers + patch, exact + patch, CHANNELS, PATCHES), <, 0.22);
    int lost_channels = 0;
    for (int first = 0; first < PATCHES * CHANNELS; first += PATCHES)
        lost_channels += relative_error(integers + first, exact + first, PATCHES, 1) > 0.95;
    g_assert_cmpint(lost_channels, <, CHANNELS / 50);
}

static gpointer cancel_soon(gpointer cancellable)
{
    g_usleep(g_test_rand_int_range(1000, 12000));
    g_cancellable_cancel(cancellable);
    return NULL;
}

/* Playback keeps cancelling runs, and the next is often of another size. */
static void test_cancelling_leaves_no_trace(void)
{
    g_autoptr(RvImage) colour = rv_test_noise(160, 120, 3, 1);
    g_autoptr(RvImage) expected = rv_features(colour, 48, FALSE, NULL);
    for (int round = 0; round < 8; round++) {
        g_autoptr(GCancellable) cancellable = g_cancellable_new();
        GThread *thread = g_thread_new("cancel", cancel_soon, cancellable);
        g_cancellable_push_current(cancellable);
        rv_image_unref(rv_features(colour, 300, FALSE, NULL));
        g_cancellable_pop_current(cancellable);
        g_thread_join(thread);
        g_autoptr(GError) error = NULL;
        g_autoptr(RvImage) again = rv_features(colour, 48, FALSE, &error);
        g_assert_no_error(error);
        g_assert_cmpmem(again->data, rv_image_area(again) * again->channels * sizeof(float), expected->data,
                        rv_image_area(expected) * expected->channels * sizeof(float));
    }
}

static void test_a_panorama_costs_no_more(void)
{
    g_autoptr(RvImage) colour = rv_test_noise(1200, 100, 3, 1);
    g_autoptr(RvImage) features = rv_features(colour, 108, FALSE, NULL);
    g_assert_true(features->width == 36 && features->height == 3);
}

/* The head was fitted on other seeds. */
static void test_auto_on_rendered_scenes(void)
{
    g_autoptr(RvSettings) settings = rv_test_settings("auto", NULL);
    double c = 0, skill = 0;
    for (int kind = 0; kind < RV_N_EVERYDAY_SCENES; kind++) {
        g_autoptr(RvWorld) world = rv_world_new(kind, 7, NULL);
        g_autoptr(RvImage) truth = NULL;
        g_autoptr(RvPicture) picture = rv_world_render(world, &(RvShot){.width = 320, .height = 240}, &truth);
        for (gsize i = 0; i < rv_image_area(truth); i++)
            truth->data[i] = 1 / truth->data[i];
        g_autoptr(RvSource) source = rv_source_new_for_picture(picture);
        g_autoptr(RvLayer) depth = rv_test_layer(source, 0, settings, "depth.nearness");
        g_autoptr(RvLayer) uncertainty = rv_test_layer(source, 0, settings, "depth.uncertainty");
        g_auto(RvComparison) comparison =
            rv_compare(&(RvTruth){truth, RV_TRUE_DISTANCE},
                       &(RvPrediction){.values = depth->image, .uncertainty = uncertainty->image}, 0);
        const RvScore score = rv_score(&comparison);
        c += score.figures[RV_MEASURE_C] / RV_N_EVERYDAY_SCENES;
        skill += score.figures[RV_MEASURE_SKILL] / RV_N_EVERYDAY_SCENES;
    }
    g_assert_cmpfloat(c, >, 0.9);
    g_assert_cmpfloat(skill, >, 0.3);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    if (argc == 4 && g_str_equal(argv[1], "--features")) {
        g_setenv("RELIEVO_ARITHMETIC", argv[2], TRUE);
        write_features(argv[3]);
        return 0;
    }
    g_test_add_func("/networks/dinov2", test_dinov2);
    g_test_add_func("/networks/cancelling-leaves-no-trace", test_cancelling_leaves_no_trace);
    g_test_add_func("/networks/a-panorama-costs-no-more", test_a_panorama_costs_no_more);
    g_test_add_func("/networks/auto-on-rendered-scenes", test_auto_on_rendered_scenes);
    return g_test_run();
}
