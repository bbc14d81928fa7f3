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

/* A process keeps its first arithmetic, so each has one of its own. */
static void test_dinov2(gconstpointer arithmetic)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
        g_test_trap_assert_passed();
        return;
    }
    g_setenv("RELIEVO_ARITHMETIC", arithmetic, TRUE);
    g_autoptr(RvImage) colour = rv_image_new(8 * 14, 6 * 14, 3);
    for (int c = 0; c < 3; c++)
        for (int y = 0; y < colour->height; y++)
            for (int x = 0; x < colour->width; x++)
                rv_image_row(colour, c, y)[x] =
                    (float)(0.5 + 0.4 * sin(0.11 * x + c) * cos(0.002 * y * y + 2 * c));
    g_autoptr(GError) error = NULL;
    g_autoptr(RvImage) features = rv_features(colour, 48, FALSE, &error);
    g_assert_no_error(error);
    g_assert_true(features->width == 8 && features->height == 6 && features->channels == 1536);
    const RvArithmetic used = rv_device_arithmetic();
    double squared_error = 0, energy = 0;
    for (int i = 0; i < (int)G_N_ELEMENTS(reference); i++) {
        const float value = rv_image_plane(features, 97 * i)[5 * i % 48];
        if (!used.integers)
            g_assert_cmpfloat_with_epsilon(value, reference[i], used.bfloat16 ? 0.15 : 3e-3);
        squared_error += rv_square(value - reference[i]);
        energy += rv_square(reference[i]);
    }
    /* Integers add noise, which any change of rounding draws anew, so only its strength can be bounded. */
    g_assert_cmpfloat(sqrt(squared_error / energy), <, 0.25);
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
    RvScore mean = {0};
    for (int kind = 0; kind < RV_N_EVERYDAY_SCENES; kind++) {
        g_autoptr(RvWorld) world = rv_world_new(kind, 7, NULL);
        g_autoptr(RvImage) truth = NULL;
        g_autoptr(RvPicture) picture = rv_world_render(world, &(RvShot){.width = 320, .height = 240}, &truth);
        for (gsize i = 0; i < rv_image_area(truth); i++)
            truth->data[i] = 1 / truth->data[i];
        g_autoptr(RvSource) source = rv_source_new_for_picture(picture);
        g_autoptr(RvLayer) depth = rv_test_layer(source, 0, settings, "depth.nearness");
        g_autoptr(RvLayer) uncertainty = rv_test_layer(source, 0, settings, "depth.uncertainty");
        RvScore score;
        g_assert_true(rv_score(truth, depth->image, uncertainty->image, &score));
        mean.c += score.c / RV_N_EVERYDAY_SCENES;
        mean.skill += score.skill / RV_N_EVERYDAY_SCENES;
    }
    g_assert_cmpfloat(mean.c, >, 0.9);
    g_assert_cmpfloat(mean.skill, >, 0.3);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_data_func("/networks/dinov2/f32", "f32", test_dinov2);
    g_test_add_data_func("/networks/dinov2/int8", "int8", test_dinov2);
    g_test_add_data_func("/networks/dinov2/bf16", "bf16", test_dinov2);
    g_test_add_func("/networks/cancelling-leaves-no-trace", test_cancelling_leaves_no_trace);
    g_test_add_func("/networks/a-panorama-costs-no-more", test_a_panorama_costs_no_more);
    g_test_add_func("/networks/auto-on-rendered-scenes", test_auto_on_rendered_scenes);
    return g_test_run();
}
