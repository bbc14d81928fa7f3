#include "rv-anaglyph.h"

#include "rv-srgb.h"

/* For each output channel, the shares of the left and then the right view's red, green and blue. */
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

void rv_anaglyph_row(RvGlasses glasses, const guint8 *left, const guint8 *right, int width, guint8 *out)
{
    const RvSrgbTables *srgb = rv_srgb_tables();
    for (int x = 0; x < width; x++, left += 4, right += 4, out += 4) {
        /* Where only one eye's view is opaque, the other's hidden colour must not show. */
        const int alpha = MAX(left[3], right[3]);
        const float cover[] = {left[3] == alpha ? 1 : (float)left[3] / (float)alpha,
                               right[3] == alpha ? 1 : (float)right[3] / (float)alpha};
        float light[6];
        for (int c = 0; c < 3; c++) {
            light[c] = srgb->to_linear[left[c]] * cover[0];
            light[3 + c] = srgb->to_linear[right[c]] * cover[1];
        }
        for (int c = 0; c < 3; c++) {
            float sum = 0;
            for (int i = 0; i < 6; i++)
                sum += matrices[glasses][c][i] * light[i];
            out[c] = rv_srgb_byte(srgb, sum);
        }
        out[3] = (guint8)alpha;
    }
}
