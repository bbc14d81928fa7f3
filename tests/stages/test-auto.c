/* The parts of the automatic method and the brush, on scenes whose truth is known. */
#include "rv-align.h"
#include "rv-edge-width.h"
#include "rv-filters.h"
#include "rv-parallax.h"
#include "rv-scene.h"
#include "rv-score.h"
#include "rv-statistics.h"
#include "rv-test.h"

static void test_alignment_ignores_outliers(void)
{
    g_autoptr(RvImage) map = rv_test_noise(90, 70, 1, 1);
    g_autoptr(RvImage) reference = rv_image_copy(map);
    rv_image_rescale(reference, 0.5f, 0.2f);
    for (int i = 0; i < 90 * 3; i++)
        reference->data[i] = 1.5f;
    const RvAlignment fit = rv_align(map, reference, NULL);
    g_assert_cmpfloat_with_epsilon(fit.gain, 0.5, 0.02);
    g_assert_cmpfloat_with_epsilon(fit.offset, 0.2, 0.01);
}

static void test_drift_bridges_gaps(void)
{
    g_autoptr(RvImage) from = rv_test_noise(160, 120, 1, 2);
    g_autoptr(RvImage) to = rv_image_copy(from);
    g_autoptr(RvImage) weights = rv_image_new_like(from, 1);
    rv_image_rescale(to, 1, 0.3f);
    g_autoptr(RvImage) unknown = rv_drift(from, to, weights);
    g_assert_cmpfloat(rv_image_at(unknown, 0, 80, 60), ==, 0);

    for (int i = 0; i < 160 * 120; i++) {
        weights->data[i] = abs(i % 160 - 60) > 12 || abs(i / 160 - 60) > 12;
        to->data[i] = weights->data[i] > 0 ? from->data[i] + 0.001f * (float)(i % 160) : 9;
    }
    g_autoptr(RvImage) drift = rv_drift(from, to, weights);
    for (int x = 10; x < 150; x++)
        g_assert_cmpfloat_with_epsilon(rv_image_at(drift, 0, x, 60), 0.001 * x, 0.008);
}

static void test_scoring_survives_nan(void)
{
    g_autoptr(RvImage) truth = rv_test_noise(40, 30, 1, 3);
    g_autoptr(RvImage) uncertainty = rv_image_new_filled(40, 30, NAN);
    g_auto(RvComparison) comparison = rv_compare(
        &(RvTruth){truth, RV_TRUE_NEARNESS}, &(RvPrediction){.values = truth, .uncertainty = uncertainty}, 0);
    g_assert_cmpfloat_with_epsilon(rv_score(&comparison).figures[RV_MEASURE_C], 1, 1e-6);
}

static void test_edge_width_ignores_contrast(void)
{
    for (int trial = 0; trial < 6; trial++) {
        const double blur = 1 + trial % 3, contrast = trial < 3 ? 0.2 : 0.8;
        g_autoptr(RvImage) step = rv_image_new(61, 30, 1);
        for (int i = 0; i < 61 * 30; i++)
            step->data[i] = (float)(0.5 + contrast / 2 * erf((i % 61 - 30) / (blur * G_SQRT2)));
        g_autoptr(RvImage) edges = rv_edge_width(step);
        g_assert_cmpfloat_with_epsilon(rv_image_at(edges, 1, 30, 15) / rv_image_at(edges, 0, 30, 15), blur,
                                       0.15);
    }
}

/* The camera pans, rolls and zooms, and travels sideways by @travel. Returns the mean precision. */
static float check_parallax(float travel)
{
    g_autoptr(RvImage) truth = rv_image_new(120, 90, 1);
    g_autoptr(RvImage) guess = rv_image_new_like(truth, 1);
    g_autoptr(RvImage) flow = rv_image_new_like(truth, 2);
    g_autoptr(RvImage) luminance = rv_test_noise(120, 90, 1, 1);
    for (int y = 0, i = 0; y < 90; y++) {
        for (int x = 0; x < 120; x++, i++) {
            truth->data[i] = rv_test_texture((float)x / 2, (float)y / 2);
            guess->data[i] = truth->data[i] + 0.3f * (luminance->data[i] - 0.5f);
            flow->data[i] = 2 - 0.004f * (float)(y - 45) + 0.003f * (float)(x - 60) + travel * truth->data[i];
            rv_image_plane(flow, 1)[i] = -1 + 0.004f * (float)(x - 60) + 0.003f * (float)(y - 45);
        }
    }
    RvParallax parallax = rv_parallax(flow, guess, luminance, 0.02f);
    if (travel > 0)
        g_assert_cmpfloat(rv_correlation(parallax.nearness->data, truth->data, 120 * 90), >, 0.98);
    const float precision = rv_mean(parallax.precision->data, 120 * 90);
    rv_parallax_clear(&parallax);
    return precision;
}

static void test_parallax(void)
{
    const float of_blind_guess = 12;
    g_assert_cmpfloat(check_parallax(1), >, 2 * of_blind_guess);
    g_assert_cmpfloat(check_parallax(0), <, 0.1);
}

/* A step forward shortens the distance straight ahead by as much. */
static void test_rendered_depth_is_exact(void)
{
    g_autoptr(RvWorld) world = rv_world_new(RV_SCENE_ROOM, 3, NULL);
    g_autoptr(RvImage) before = NULL;
    g_autoptr(RvImage) after = NULL;
    g_autoptr(RvImage) same = NULL;
    g_autoptr(RvPicture) first = rv_world_render(world, &(RvShot){.width = 80, .height = 60}, &before);
    g_autoptr(RvPicture) second = rv_world_render(world, &(RvShot){80, 60, .travel.z = 0.1f}, &after);
    g_autoptr(RvPicture) again = rv_world_render(world, &(RvShot){.width = 80, .height = 60}, &same);
    g_assert_cmpmem(first->rgba8, 80 * 60 * 4, again->rgba8, 80 * 60 * 4);
    g_assert_cmpint(memcmp(first->rgba8, second->rgba8, 80 * 60 * 4), !=, 0);
    g_assert_cmpfloat_with_epsilon(
        rv_image_sample(before, 0, 39.5f, 29.5f) - rv_image_sample(after, 0, 39.5f, 29.5f), 0.1, 0.01);
}

/* A red square from 0.3 to 0.7 on blue. */
static RvSource *square_source(void)
{
    g_autoptr(RvImage) colour = rv_image_new(100, 100, 3);
    for (int i = 0; i < 100 * 100; i++)
        rv_image_plane(colour, abs(i % 100 * 2 - 99) < 40 && abs(i / 100 * 2 - 99) < 40 ? 0 : 2)[i] = 0.8f;
    g_autoptr(RvPicture) picture = rv_picture_from_image(colour);
    return rv_source_new_for_picture(picture);
}

typedef struct {
    const char *strokes;
    float inside; /* At row 40, where the ramp has 0.405. */
} Painting;

static void test_brush(gconstpointer data)
{
    const Painting *painting = data;
    g_autoptr(RvSource) source = square_source();
    g_autoptr(RvSettings) settings = rv_test_settings("ramp", "brush.spread=30", NULL);
    rv_settings_set(settings, rv_setting_named("brush.strokes"), painting->strokes);
    g_autoptr(RvLayer) depth = rv_test_layer(source, 0, settings, "depth");
    g_assert_cmpfloat_with_epsilon(rv_image_at(depth->image, 0, 34, 40), painting->inside, 0.01);
    g_assert_cmpfloat_with_epsilon(rv_image_at(depth->image, 0, 26, 40), 0.405, 1e-4);
}

static void test_trust_brush(void)
{
    g_autoptr(RvSource) source = square_source();
    g_autoptr(RvSettings) settings =
        rv_test_settings("ramp", "fusion.colour=1",
                         "brush.strokes=trust:colour 1 9 0 0.5,0.5; distrust:colour 1 3 0 0.1,0.1", NULL);
    g_autoptr(RvLayer) weight = rv_test_layer(source, 0, settings, "fusion.colour-weight");
    g_assert_cmpfloat(rv_image_at(weight->image, 0, 50, 50), >, 0.999);
    g_assert_cmpfloat(rv_image_at(weight->image, 0, 10, 10), <, 0.001);
    g_assert_cmpfloat_with_epsilon(rv_image_at(weight->image, 0, 90, 90), 0.5, 1e-5);
}

static void test_bars_change_nothing(void)
{
    g_autoptr(RvPicture) picture = rv_test_picture(90, 60);
    g_autoptr(RvPicture) boxed = rv_picture_new(90, 84, FALSE);
    for (int i = 0; i < 90 * 84; i++)
        boxed->rgba8[4 * i + 3] = 255;
    memcpy(rv_picture_rgba8(boxed, 12), rv_picture_rgba8(picture, 0), 90 * 60 * 4);
    g_autoptr(RvSource) plain = rv_source_new_for_picture(picture);
    g_autoptr(RvSource) barred = rv_source_new_for_picture(boxed);
    g_autoptr(RvSettings) settings =
        rv_test_settings("auto", "features.patches=48", "stereo.convergence=0.2", NULL);
    g_autoptr(RvLayer) expected = rv_test_layer(plain, 0, settings, "stereo.parallax");
    g_autoptr(RvLayer) got = rv_test_layer(barred, 0, settings, "stereo.parallax");
    for (int y = 0; y < 84; y++)
        for (int x = 0; x < 90; x++)
            g_assert_cmpfloat_with_epsilon(rv_image_at(got->image, 0, x, y),
                                           y < 12 || y >= 72 ? 0 : rv_image_at(expected->image, 0, x, y - 12),
                                           1e-3);
}

static void test_hidden_colour_changes_nothing(void)
{
    g_autoptr(RvSettings) settings = rv_test_settings("auto", "features.patches=48", NULL);
    g_autoptr(GPtrArray) layers = g_ptr_array_new_with_free_func((GDestroyNotify)rv_layer_unref);
    for (int hidden = 0; hidden < 2; hidden++) {
        g_autoptr(RvPicture) picture = rv_test_picture(60, 40);
        picture->has_alpha = TRUE;
        for (int i = 0; i < 60 * 15; i++)
            memcpy(rv_picture_rgba8(picture, 0) + 4 * i, (const guint8[]){(guint8)(hidden * i), 0, 9, 0}, 4);
        g_autoptr(RvSource) source = rv_source_new_for_picture(picture);
        g_ptr_array_add(layers, rv_test_layer(source, 0, settings, "stereo.parallax"));
    }
    const RvLayer *first = layers->pdata[0], *second = layers->pdata[1];
    g_assert_cmpfloat(rv_test_largest_difference(first->image, second->image), ==, 0);
    g_assert_cmpfloat(rv_image_at(first->image, 0, 30, 7), ==, 0);
}

static void test_defocus_is_silent_when_all_is_sharp(void)
{
    g_autoptr(RvSource) source = square_source();
    g_autoptr(RvSettings) settings = rv_test_settings("auto", "network.model=none", NULL);
    g_autoptr(RvLayer) weight = rv_test_layer(source, 0, settings, "fusion.defocus-weight");
    g_assert_cmpfloat(rv_quantile(weight->image->data, rv_image_area(weight->image), 1), <, 0.02);
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_func("/auto/alignment-ignores-outliers", test_alignment_ignores_outliers);
    g_test_add_func("/auto/edge-width-ignores-contrast", test_edge_width_ignores_contrast);
    g_test_add_func("/auto/drift-bridges-gaps", test_drift_bridges_gaps);
    g_test_add_func("/auto/scoring-survives-nan", test_scoring_survives_nan);
    g_test_add_func("/auto/parallax", test_parallax);
    g_test_add_func("/auto/bars-change-nothing", test_bars_change_nothing);
    g_test_add_func("/auto/hidden-colour-changes-nothing", test_hidden_colour_changes_nothing);
    g_test_add_func("/auto/defocus-is-silent", test_defocus_is_silent_when_all_is_sharp);
    g_test_add_func("/scenes/depth-is-exact", test_rendered_depth_is_exact);
    g_test_add_data_func("/brush/set", &(Painting){"set 0.9 9 0 0.5,0.5", 0.9f}, test_brush);
    g_test_add_data_func("/brush/nearer", &(Painting){"nearer 0.2 9 0 soft=0 0.4,0.5 0.6,0.5", 0.605f},
                         test_brush);
    g_test_add_data_func("/brush/farther", &(Painting){"farther 0.2 9 0 soft=0 0.5,0.5", 0.205f}, test_brush);
    g_test_add_data_func("/brush/flatten", &(Painting){"flatten 1 9 0 0.5,0.5", 0.5f}, test_brush);
    g_test_add_func("/brush/trust", test_trust_brush);
    return g_test_run();
}
