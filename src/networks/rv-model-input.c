#include "rv-model-input.h"

#include "rv-resample.h"

RvImage *rv_model_input(const RvImage *colour, int width, int height, RvModelInput input)
{
    static const struct {
        float mean[3], deviation[3];
    } scalings[] = {
        [RV_INPUT_IMAGENET] = {{0.485f, 0.456f, 0.406f}, {0.229f, 0.224f, 0.225f}},
        [RV_INPUT_UNIT] = {{0, 0, 0}, {1, 1, 1}},
        [RV_INPUT_BYTES] = {{0, 0, 0}, {1 / 255.0f, 1 / 255.0f, 1 / 255.0f}},
        [RV_INPUT_CENTRED] = {{0.5f, 0.5f, 0.5f}, {0.5f, 0.5f, 0.5f}},
    };
    RvImage *pixels = rv_image_resize(colour, width, height, RV_FILTER_CUBIC);
    pixels->channels = 3;
    for (int c = 0; c < 3; c++) {
        float *plane = rv_image_plane(pixels, c);
        const float offset = scalings[input].mean[c], gain = 1 / scalings[input].deviation[c];
        for (gsize i = 0; i < rv_image_area(pixels); i++)
            plane[i] = (rv_clamp(plane[i], 0, 1) - offset) * gain;
    }
    return pixels;
}
