/* View synthesis against known geometry. */
#include "rv-resample.h"
#include "rv-sample-row.h"
#include "rv-srgb.h"
#include "rv-stereo.h"
#include "rv-test.h"

enum { WIDTH = 100 };

static const guint8 red[] = {255, 0, 0, 255}, blue[] = {0, 0, 255, 255}, purple[] = {128, 0, 128, 255};

static void warp_bytes(const RvWarp *warp, const guint8 *bytes, const float *nearness, int width, guint8 *out,
                       float *holes)
{
    RvRgba padded[WIDTH + 2 * RV_ROW_MARGIN], view[WIDTH], *pixels = padded + RV_ROW_MARGIN;
    rv_samples_unpack(&rv_srgb8, bytes, width, (float *)pixels);
    rv_row_extend(pixels, width);
    g_autoptr(RvWarper) warper = rv_warper_new(width);
    rv_warp_row(warper, warp, &(RvSourceRow){.pixels = pixels, .nearness = nearness, .width = width},
                &(RvViewRow){.pixels = view, .holes = holes});
    rv_samples_pack(&rv_srgb8, (const float *)view, width, out);
}

/* In floats, since bytes would add up to 1.4 levels of rounding. What is left is the filter, which keeps
 * grain by raising a wave of this length by 0.8 %, and its 128 phases, which are worth 0.12 levels. */
static void test_sub_pixel_shift(void)
{
    RvRgba padded[WIDTH + 2 * RV_ROW_MARGIN], view[WIDTH];
    RvRgba *pixels = padded + RV_ROW_MARGIN;
    float nearness[WIDTH];
    for (int x = 0; x < WIDTH; x++) {
        pixels[x] = (RvRgba){0} + (128 + 100 * sinf(0.3f * (float)x)) / 255;
        nearness[x] = 0.5f + 0.004f * (float)x;
    }
    rv_row_extend(pixels, WIDTH);
    g_autoptr(RvWarper) warper = rv_warper_new(WIDTH);
    rv_warp_row(warper, &(RvWarp){10, 0.27f, 1, RV_FILL_BLEND},
                &(RvSourceRow){.pixels = pixels, .nearness = nearness, .width = WIDTH},
                &(RvViewRow){.pixels = view});
    /* A source pixel x lands at x + 10 × (0.23 + 0.004 x). */
    for (int x = 5; x < WIDTH; x++)
        g_assert_cmpfloat_with_epsilon(255 * view[x][0], 128 + 100 * sin(0.3 * (x - 2.3) / 1.04), 1);
}

static float sample_plainly(const RvPicture *row, float place, int channel)
{
    double sum = 0, total = 0;
    for (int x = (int)place - 3; x <= (int)place + 4; x++) {
        const double angle = G_PI * (place - (double)x) + 1e-9,
                     weight = sin(angle) * sin(angle / 4.6) / (angle * angle);
        sum += weight * row->rgba8[4 * rv_clamp_index(x, row->width) + channel];
        total += weight;
    }
    return rv_clamp((float)(sum / total), 0, 255);
}

/* Half a pixel is the worst. A cubic would leave four fifths of the deviation. */
static void test_shifting_keeps_grain(void)
{
    enum { COUNT = 4000 };
    g_autoptr(RvImage) noise = rv_test_noise(4 * (COUNT + 2 * RV_ROW_MARGIN), 1, 1, 5);
    g_autofree float *places = g_new(float, COUNT);
    g_autofree RvRgba *out = g_new(RvRgba, COUNT);
    const RvRgba *pixels = (const RvRgba *)noise->data + RV_ROW_MARGIN;
    for (int x = 0; x < COUNT; x++)
        places[x] = (float)x + 0.5f;
    rv_sample_row(pixels, COUNT, places, COUNT, FALSE, out);
    float before = 0, after = 0;
    for (int x = 0; x < COUNT; x++) {
        before += rv_square(pixels[x][0] - 0.5f);
        after += rv_square(out[x][0] - 0.5f);
    }
    g_assert_cmpfloat_with_epsilon(sqrtf(after / before), 0.97, 0.05);
}

/* Stripes of three pixels cannot be shown at half the width. The mean of two would keep half of their
 * contrast. */
static void test_halving_removes_what_would_alias(void)
{
    RvRgba pixels[WIDTH], out[WIDTH];
    for (int period = 3; period <= 16; period += 13) {
        for (int x = 0; x < WIDTH; x++)
            pixels[x] = (RvRgba){0} + cosf(2 * RV_PI * (float)x / (float)period);
        rv_halve_pixels(pixels, 1, 2, 40, out);
        float highest = 0;
        for (int x = 0; x < 40; x++)
            highest = rv_max(highest, out[x][0]);
        g_assert_cmpfloat_with_epsilon(highest, period == 3 ? 0 : 1, 0.2);
    }
}

/* On one rolling surface, each pixel of the view lies between two of the source. */
static void test_warp_equals_its_plain_twin(void)
{
    for (int seed = 1; seed <= 40; seed++) {
        const int width = 19 + 2 * seed;
        const RvWarp warp = {(float)seed / 4 - 5.1f, 0.4f, 1, RV_FILL_BLEND};
        g_autoptr(RvPicture) row = rv_test_picture(width, 1);
        float nearness[WIDTH], targets[WIDTH];
        for (int x = 0; x < width; x++) {
            nearness[x] = 0.5f + 0.4f * sinf(0.19f * (float)x + (float)seed);
            targets[x] = (float)x + warp.gain * (nearness[x] - warp.convergence);
        }
        guint8 out[WIDTH][4];
        warp_bytes(&warp, row->rgba8, nearness, width, out[0], NULL);
        for (int x = 1; x + 2 < width; x++)
            for (int to = MAX((int)ceilf(targets[x]), 0); (float)to < targets[x + 1] && to < width; to++)
                g_assert_cmpfloat_with_epsilon(
                    out[to][1],
                    sample_plainly(row, (float)x + ((float)to - targets[x]) / (targets[x + 1] - targets[x]),
                                   1),
                    1.5);
    }
}

/* A red bar from 40 to 59 before blue, with a mixed pixel at each side as a camera would record. */
static void test_occlusion_and_fill(gconstpointer fill)
{
    guint8 pixels[WIDTH][4], out[WIDTH][4];
    float nearness[WIDTH], holes[WIDTH];
    for (int x = 0; x < WIDTH; x++) {
        memcpy(pixels[x], x >= 40 && x < 60 ? red : x == 39 || x == 60 ? purple : blue, 4);
        nearness[x] = x >= 40 && x < 60 ? 1 : x == 39 || x == 60 ? 0.3f : 0;
    }
    for (int shift = -12; shift <= 12; shift += 24) {
        memset(holes, 0, sizeof holes);
        warp_bytes(&(RvWarp){(float)shift, 0, 1, GPOINTER_TO_INT(fill)}, pixels[0], nearness, WIDTH, out[0],
                   holes);
        for (int x = 0; x < WIDTH; x++) {
            const int origin = x - shift;
            if (origin >= 40 && origin < 60)
                g_assert_cmpmem(out[x], 4, red, 4);
            if (origin < 38 || origin > 61)
                g_assert_cmpmem(out[x], 4, blue, 4);
            g_assert_cmpfloat(holes[x], ==, x >= 39 && x <= 60 && (origin < 39 || origin > 60));
        }
    }
}

static void test_transparency_hides_nothing(void)
{
    guint8 pixels[WIDTH][4] = {{0}}, out[WIDTH][4];
    float nearness[WIDTH];
    for (int x = 0; x < WIDTH; x++) {
        nearness[x] = x >= 40 && x < 60 ? 0 : 0.5f;
        if (nearness[x] == 0)
            memcpy(pixels[x], red, 4);
    }
    warp_bytes(&(RvWarp){20, 0.5f, 1, RV_FILL_BLEND}, pixels[0], nearness, WIDTH, out[0], NULL);
    for (int x = 0; x < WIDTH; x++)
        if (x < 29 || x > 50 || (x > 30 && x < 49))
            g_assert_cmpint(out[x][3], ==, x > 30 && x < 49 ? 255 : 0);
}

static void test_no_parallax_is_the_source(void)
{
    g_autoptr(RvPicture) picture = rv_test_picture(67, 45);
    g_autoptr(RvSource) source = rv_source_new_for_picture(picture);
    g_autoptr(RvSettings) settings = rv_test_settings("cues", "stereo.parallax=0", "stereo.format=tb", NULL);
    g_autoptr(RvLayer) layer = rv_test_layer(source, 0, settings, "stereo.picture");
    for (int half = 0; half < 2; half++)
        g_assert_cmpmem(rv_picture_rgba8(layer->picture, 45 * half), 67 * 45 * 4,
                        rv_picture_rgba8(picture, 0), 67 * 45 * 4);
}

static void test_anaglyph_in_linear_light(void)
{
    const guint8 left[] = {200, 100, 50, 255}, right[] = {30, 160, 90, 255};
    /* Linear: left .5776 .1274 .0319, right .0130 .3515 .1022. Dubois's sums are .3010 .2326 .0731. */
    guint8 out[4];
    rv_anaglyph_row(RV_GLASSES_RED_CYAN, left, right, 1, out);
    const float worked[] = {0.3010f, 0.2326f, 0.0731f};
    for (int c = 0; c < 3; c++)
        g_assert_cmpfloat_with_epsilon(out[c], 255 * rv_srgb_from_linear(worked[c]), 0.7);

    const guint8 white[] = {255, 255, 255, 255}, black[] = {0, 0, 0, 255};
    const int left_lens[] = {0, 1, 0, 0}, right_lens[] = {2, 2, 2, 1};
    for (int glasses = RV_GLASSES_RED_CYAN; glasses <= RV_GLASSES_GREY; glasses++) {
        rv_anaglyph_row(glasses, white, black, 1, out);
        g_assert_true(out[left_lens[glasses]] == 255 && out[right_lens[glasses]] == 0);
    }
}

/* Any map at all must give a view made only of the source's colours. */
static void test_wild_maps(void)
{
    for (guint32 seed = 1; seed <= 300; seed++) {
        const int width = 1 + (int)(seed * 7 % WIDTH);
        g_autoptr(RvImage) nearness = rv_test_noise(width, 1, 1, seed);
        g_autofree guint8 *pixels = g_malloc((gsize)width * 4);
        g_autofree guint8 *out = g_malloc0((gsize)width * 4);
        memset(pixels, 77, (gsize)width * 4);
        warp_bytes(&(RvWarp){((float)seed - 150.5f) / 3, 0.4f, (int)seed % 4, seed / 4 % 4}, pixels,
                   nearness->data, width, out, NULL);
        g_assert_cmpmem(out, width * 4, pixels, width * 4);
    }
}

int main(int argc, char **argv)
{
    rv_test_init(&argc, &argv);
    g_test_add_func("/stereo/sub-pixel-shift", test_sub_pixel_shift);
    g_test_add_data_func("/stereo/no-halo/blend", GINT_TO_POINTER(RV_FILL_BLEND), test_occlusion_and_fill);
    g_test_add_data_func("/stereo/no-halo/mirror", GINT_TO_POINTER(RV_FILL_MIRROR), test_occlusion_and_fill);
    g_test_add_data_func("/stereo/no-halo/stretch", GINT_TO_POINTER(RV_FILL_STRETCH),
                         test_occlusion_and_fill);
    g_test_add_func("/stereo/transparency-hides-nothing", test_transparency_hides_nothing);
    g_test_add_func("/stereo/no-parallax-is-the-source", test_no_parallax_is_the_source);
    g_test_add_func("/stereo/anaglyph-in-linear-light", test_anaglyph_in_linear_light);
    g_test_add_func("/stereo/shifting-keeps-grain", test_shifting_keeps_grain);
    g_test_add_func("/stereo/halving-removes-what-would-alias", test_halving_removes_what_would_alias);
    g_test_add_func("/stereo/warp-equals-its-plain-twin", test_warp_equals_its_plain_twin);
    g_test_add_func("/stereo/wild-maps", test_wild_maps);
    return g_test_run();
}
