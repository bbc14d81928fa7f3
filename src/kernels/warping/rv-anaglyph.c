#include "rv-anaglyph.h"

#include "rv-srgb.h"

#include <pthread.h>

static const float matrices[][3][6] = {
    [RV_GLASSES_RED_CYAN] = {{0.456f, 0.500f, 0.176f, -0.043f, -0.088f, -0.002f},
                             {-0.040f, -0.038f, -0.016f, 0.378f, 0.734f, -0.018f},
                             {-0.015f, -0.021f, -0.005f, -0.072f, -0.113f, 1.226f}},
    [RV_GLASSES_GREEN_MAGENTA] = {{-0.062f, -0.158f, -0.039f, 0.529f, 0.705f, 0.024f},
                                  {0.284f, 0.668f, 0.143f, -0.016f, -0.015f, -0.065f},
                                  {-0.015f, -0.027f, 0.021f, 0.009f, 0.075f, 0.937f}},
    [RV_GLASSES_AMBER_BLUE] = {{1.062f, -0.205f, 0.299f, -0.016f, -0.123f, -0.017f},
                               {-0.026f, 0.908f, 0.068f, 0.006f, 0.062f, -0.017f},
                               {-0.038f, -0.173f, 0.022f, 0.094f, 0.185f, 0.911f}},
    [RV_GLASSES_GREY] = {{0.2126f, 0.7152f, 0.0722f, 0, 0, 0},
                         {0, 0, 0, 0.2126f, 0.7152f, 0.0722f},
                         {0, 0, 0, 0.2126f, 0.7152f, 0.0722f}},
};

typedef float Light __attribute__((vector_size(16)));
typedef int Steps __attribute__((vector_size(16)));

/* What each level of each of the six channels adds to the mix, in steps of the sRGB table. */
typedef Light Shares[6][256];

static Shares all_shares[G_N_ELEMENTS(matrices)];

static void fill_shares(void)
{
    for (gsize glasses = 0; glasses < G_N_ELEMENTS(matrices); glasses++)
        for (int i = 0; i < 6 * 256; i++)
            for (int c = 0; c < 3; c++)
                all_shares[glasses][i / 256][i % 256][c] =
                    RV_SRGB_STEPS * matrices[glasses][c][i / 256] * rv_srgb_tables()->to_linear[i % 256];
}

RV_VECTORISED void rv_anaglyph_row(RvGlasses glasses, const guint8 *left, const guint8 *right, int width,
                                   guint8 *out)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_shares);
    Light(*shares)[256] = all_shares[glasses];
    const guint8 *encode = rv_srgb_tables()->from_linear;
    for (int x = 0; x < width; x++, left += 4, right += 4, out += 4) {
        Light from_left = shares[0][left[0]] + shares[1][left[1]] + shares[2][left[2]];
        Light from_right = shares[3][right[0]] + shares[4][right[1]] + shares[5][right[2]];
        /* Where only one eye's view is opaque, the other's hidden colour must not show. */
        const guint8 alpha = MAX(left[3], right[3]);
        if (left[3] != right[3]) {
            from_left *= (float)left[3] / (float)alpha;
            from_right *= (float)right[3] / (float)alpha;
        }
        Steps steps = __builtin_convertvector(from_left + from_right + 0.5f, Steps);
        steps &= steps > 0;
        steps -= (steps - RV_SRGB_STEPS) & (steps > RV_SRGB_STEPS);
        const guint8 pixel[] = {encode[steps[0]], encode[steps[1]], encode[steps[2]], alpha};
        memcpy(out, pixel, sizeof pixel);
    }
}

const float *rv_anaglyph_matrix(RvGlasses glasses)
{
    return (const float *)matrices[glasses];
}
